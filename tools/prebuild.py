"""A hatchling build hook: puts the parser's tables and the built-in rules, sites and tables in the wheel, as JSON."""

import sys
import tempfile

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Prebuild(BuildHookInterface):
    def initialize(self, version, build_data):
        self.folder = tempfile.TemporaryDirectory()
        if version == "editable":  # the code that reads them will change
            return
        sys.path.insert(0, self.root)
        from gpulint.data import cache, tables
        from gpulint.engine.loading import built_in_rules
        from gpulint.shell.syntax import grammar
        from gpulint.sites.loading import built_in, built_in_names
        from gpulint.sites.recognition import all_marks

        cache.build_into(self.folder.name)
        grammar.tables()
        built_in_rules()
        for name in built_in_names():
            built_in(name)
        all_marks()
        for name in tables.table_names():
            tables.table(name)
        build_data["force_include"][self.folder.name] = "gpulint/_prebuilt"

    def finalize(self, version, build_data, artifact_path):
        self.folder.cleanup()
