"""JUnit XML: a test for each finding, failed if the finding fails the run, and a passed one for each clean file."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gpulint.findings import Report
from gpulint.report import Style, visible


def render(report: Report, style: Style) -> str:
    root = Element("testsuites", name="gpulint")
    suite = SubElement(root, "testsuite", name="gpulint")
    for result in report.results:
        path = visible(result.path)
        for error in result.errors:
            SubElement(
                SubElement(suite, "testcase", classname=path, name="gpulint", file=path),
                "error",
                message=visible(error),
            )
        for finding in result.findings:
            name = f"{finding.rule} ({finding.line}:{finding.column})"
            case = SubElement(suite, "testcase", classname=path, name=name, file=path, line=str(finding.line))
            fails = finding.fails(result.fail_on)
            details = (
                SubElement(case, "failure", type=finding.severity, message=visible(finding.message))
                if fails
                else SubElement(case, "system-out")
            )
            details.text = (
                f"{path}:{finding.line}:{finding.column}: {visible(finding.message)}\nhelp: {visible(finding.help)}"
            )
        if result.is_checked and not result.findings and not result.errors:
            SubElement(suite, "testcase", classname=path, name="gpulint", file=path)
    for element in (root, suite):
        element.attrib |= {
            name: str(len(suite.findall(path)))
            for name, path in (("tests", "*"), ("failures", "*/failure"), ("errors", "*/error"))
        }
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root).decode() + "\n"
