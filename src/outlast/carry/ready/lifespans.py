"""How long a rule is meant to last, from the way it was put."""

import re
from typing import Literal

from outlast.carry.state.file import plain_words

Lifespan = Literal["durable", "temporary", "verify"]

# Tried in order, on lower-case words without accents or punctuation: English, then French.
_CUES: tuple[tuple[Lifespan, tuple[str, ...]], ...] = (
    (
        "temporary",
        (
            "for now|right now|for the moment|this time|today|tonight|tomorrow|until|yet|temporarily|at the moment"
            "|this (?:pr|task|branch|session|change|ticket|fix|week|sprint|run|once|one|refactor)",
            "pour l instant|pour le moment|cette fois|aujourd hui|ce soir|demain|jusqu a|tant que|pas encore"
            "|temporairement|cette (?:pr|tache|branche|session|semaine)|ce ticket",
        ),
    ),
    (
        "verify",
        (
            "i think|i believe|i guess|apparently|maybe|probably|iirc|afaik|not sure|supposedly|i heard",
            "je crois|je pense|il me semble|apparemment|peut etre|sans doute|a priori|pas sur",
        ),
    ),
    (
        "durable",
        (
            "always|never|ever|from now on|going forward|by default|in general|as a rule|convention|policy|every"
            "|any new|(?:this|our|the) (?:repo|repository|project|codebase|team)|we (?:use|don t|do not|only)"
            r"|without asking|use \w+ (?:not|instead of|rather than)|prefer"
            r"|(?:push|commit|merge)\w* (?:\w+ )?(?:to|on|into) (?:main|master)",
            "toujours|jamais|desormais|dorenavant|par defaut|en general|convention|chaque|systematiquement"
            r"|(?:ce|notre) (?:depot|repo|projet)|on utilise|sans (?:me )?demander|utilise\w* \w+ (?:pas|plutot)",
        ),
    ),
)


def lifespan(rule: str) -> Lifespan:
    """A rule that does not say how long it holds is one to verify."""
    words = plain_words(rule)
    return next((span for span, cues in _CUES if re.search(rf"\b(?:{'|'.join(cues)})\b", words)), "verify")
