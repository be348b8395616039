"""Stand-ins for names that a format cannot spell."""

from collections.abc import Callable, Iterable
from hashlib import sha256


class Names:
    """Gives each name a spelling of its own. One that the format allows stays as it is.

    Two spellings collide when their `key`s are equal. The names in `first` that need no change
    are served before all others, so that no stand-in takes their spelling.
    """

    def __init__(
        self,
        spell: Callable[[str], str],
        first: Iterable[str] = (),
        key: Callable[[str], str] = str,
    ) -> None:
        self.changed: dict[str, str] = {}
        """The spelling of each name that did not stay as it is."""
        self._spell = spell
        self._key = key
        self._owners = {key(name): name for name in first if spell(name) == name}

    def __getitem__(self, name: str) -> str:
        if name in self.changed:
            return self.changed[name]
        spelling = self._spell(name)
        while self._owners.setdefault(self._key(spelling), name) != name:
            spelling += "-" + sha256(name.encode()).hexdigest()[:6]
        if spelling != name:
            self.changed[name] = spelling
        return spelling
