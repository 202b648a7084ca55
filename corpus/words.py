"""Seeded filler text, as plain strings that the caller escapes."""

from random import Random

_COMMON = """
    the of and to in for with on at by from a is are was this that new our your more all about
    oak linen copper ceramic wool glass steel cotton walnut slate kettle lamp chair table shelf
    blanket basket mirror clock garden kitchen studio harbour market river winter summer morning
    small wide light quiet sturdy folded woven polished simple classic order delivery return
    price review guide story council report season workshop repair design colour pattern weight
    made tested chosen packed shipped measured opened finished lasts fits keeps holds needs
""".split()
_RARE = "café naïve Zürich São façade smørrebrød Kraków Ελλάδα Москва 東京 서울 🙂 R&D <5 €".split()
_PRODUCTS = "Kettle Lamp Chair Table Shelf Blanket Basket Mirror Clock Teapot Bench Rug".split()
_MATERIALS = "Oak Linen Copper Ceramic Wool Glass Steel Walnut Slate Bouclé Pâpier".split()


class Words(Random):
    """A random number generator that also makes up words."""

    def phrase(self, shortest: int, longest: int) -> str:
        words = self.choices(_COMMON, k=self.randint(shortest, longest))
        if self.random() < 0.15:
            words[self.randrange(len(words))] = self.choice(_RARE)
        text = " ".join(words)
        return text[0].upper() + text[1:]

    def slug(self) -> str:
        return "-".join(self.choices(_COMMON, k=self.randint(1, 4)))

    def token(self) -> str:
        """Random hex digits, like the hashes that make real pages compress less well."""
        return f"{self.getrandbits(40):010x}"

    def product(self) -> str:
        return f"{self.choice(_MATERIALS)} {self.choice(_PRODUCTS)}"

    def price(self) -> str:
        return f"{self.randint(3, 899)}.{self.choice(('00', '49', '95', '99'))}"
