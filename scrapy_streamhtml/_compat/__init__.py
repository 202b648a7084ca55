"""Everything that depends on the insides of Scrapy, parsel and w3lib.

`parts` lists each private name that the plugin uses and each piece of logic that it copies. The
other modules hold those uses and copies. Importing this package checks the list against the
installed libraries, unless they are releases that the tests cover. Code that relies on a part
first asks whether it `works`, and otherwise leaves the job to the library.
"""

from scrapy_streamhtml._compat.self_check import check_replacements, check_untested_releases

check_untested_releases()
check_replacements()
