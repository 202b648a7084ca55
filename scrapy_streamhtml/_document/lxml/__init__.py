"""lxml as a back end: handing a page over to it, and answering from its tree."""
