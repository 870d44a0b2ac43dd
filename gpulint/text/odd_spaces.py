"""Characters that pass for a space or for nothing, as text copied from a web page has them."""

from gpulint.text.stray_bytes import stray

ODD_SPACES = "\u00a0\u2002\u2003\u2007\u2009\u202f\u3000" + stray(b"\xa0")  # the last as Windows saves it
INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff"
