"""The kinds of record for plugins and for subagents."""

from typing import ClassVar

import attrs

from outlast.catalogue.fields import key


@attrs.frozen(kw_only=True)
class Plugins:
    """Plugins or extensions: folders that other records search as the place `plugins`. Variants switch one off."""

    kind: ClassVar[str] = "plugins"

    listed_in: str | None = key(
        "A setting whose keys are `PLUGIN@MARKETPLACE`. Without it, every match of `roots` is a plugin.", None
    )
    roots: tuple[str, ...] = key(
        "Globs for a plugin's folder, spelt as a gap's `places` are. One with a wildcard must hold a manifest. "
        "For a listed plugin, the first glob that matches counts, with its last match.",
        (),
        holds="pattern",
    )
    marketplaces: tuple[str, ...] = key(
        "JSON files whose `plugins` entry adds to the manifest. Its `source` is the folder if there are no `roots`.",
        (),
        holds="pattern",
    )
    manifests: tuple[str, ...] = key("JSON files in that folder. The first that exists is the manifest.", minItems=1)
    folder_rules: str | None = key(
        "A source of globs for start folders. The last that matches switches the plugin on, or off after `!`.",
        None,
        holds="source",
    )
    names: str = key("What a plugin's skill or agent is called.", "{name}")
    root_variables: tuple[str, ...] = key("Variables that hold the plugin's folder in a hook's command.", ())


@attrs.frozen(kw_only=True)
class Subagent:
    """A kind of subagent, and which instructions it is given. What neither list names is `unknown`."""

    kind: ClassVar[str] = "subagent"

    built_in: tuple[str, ...] = key("The names of those that come with the harness.", ())
    defined_by: tuple[str, ...] = key("What finds the files that define others.", (), refers_to="discovery")
    given: tuple[str, ...] = key("Records whose text it gets as the main conversation does.", (), refers_to="any")
    withheld: tuple[str, ...] = key("Records whose text it does not get. This wins over `given`.", (), refers_to="any")
    preloads: str | None = key("A front matter key that lists skills whose bodies it starts with.", None)
