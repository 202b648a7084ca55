"""Seeded URLs: mostly ordinary ones, each a step or two away from some special case."""

BASES = [
    "http://shop.example/dir/sub/page.html?q=1#top",
    "https://shop.example",
    "https://shop.example/",
    "http://127.0.0.1:8080/a/b/",
    "http://shop.example/a//b/../c/./d;p=1?x",
    "http://shop.example/../../a/..",
    "http://Shop.Example:80/a;/b;?#",
    "https://user:secret@shop.example/a/b",
    "http://[::1]/a/b",
    "http://shop.example/é/ x/",
    "http:///a/b",
    "ftp://shop.example/a/b",
    "file:///a/b",
    "about:blank",
    "a/b",
    "",
]
_STARTS = [
    *["", "/", "http://", "https://", "//"] * 4,
    *"./ ../ ../../ ../../../../ ./../ .././/  ? # ; /// HTTP:// http: http:/ http:///".split(),
    *"ftp:// file:/// javascript: JavaScript: mailto: tel: tel:/ data: 1a: a+b: : git://".split(),
    " ",
    "\t",
]
_HOSTS = [
    *["shop.example", "www.other-shop.example"] * 8,
    *"a SHOP.example a.example. a..example a_b.example a.1 a.0x1f a.1x 0x7f.1 127.0.0.1".split(),
    *"1.2.3.4.5 256.1.1.1 a:80 a:443 a:080 a: a:x a:99999 a:1:2 :80 xn--a xn--bcher-kva.de".split(),
    *"bücher.de u:p@a [::1] [x a%41 -a a- .a a.example.1. ℀.example".split(),
    "a" * 70 + ".example",
]
_PIECES = [
    *["/", "a", "item", "/b", "1", "/page.html"] * 6,
    *["?", "#", "?q=1", "&r=", "#top"] * 2,
    *". .. /. /.. /./ /../ // ; ;p=1 %2e /%2E /.%2e %2F %41 % %zz é 日本 😀".split(),
    *".pdf .PDF .tar.gz .jpg K İ".split(),
    *map(chr, range(0x20, 0x80)),
    *"\t\n\r\f\0\x1f\x85\xa0\u2028",
]


def generate_url(random):
    start = random.choice(_STARTS)
    host = random.choice(_HOSTS) + random.choice(["/", "/", "/", ""]) if "//" in start else ""
    return start + host + "".join(random.choices(_PIECES, k=random.randrange(6)))
