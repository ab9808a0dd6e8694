"""Reports as they lie on a disk, made from the sample of format 1."""
import json

from support.product import ROOT, reports

SAMPLES = ROOT / "tests/report/samples/format-1"
SAMPLE, = reports(SAMPLES)


def add_report(out, day, report_id, **fields):
    folder = out / "reports" / f"202601{day:02}T120000.000Z-{report_id}"
    folder.mkdir(parents=True)
    fields = {**SAMPLE.json, "id": report_id, "time": f"2026-01-{day:02}T12:00:00.000Z", **fields}
    (folder / "report.json").write_text(json.dumps(fields))
    (folder / "report.html").touch()
    return folder
