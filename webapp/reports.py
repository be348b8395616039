"""Adds each kind of job's report to the OpenAPI schema, since no route names them."""

from typing import Any

import msgspec

from webapp.agreement.counting import AgreementReport
from webapp.assist.preannotating import PreannotationReport
from webapp.assist.training import TrainingReport
from webapp.layers.importing import ImportReport
from webapp.releases.exporting import ExportReport
from webapp.rest.openapi import REFERENCE
from webapp.review.adjudicating import AdjudicationReport

REPORTS = (
    ImportReport,
    AgreementReport,
    AdjudicationReport,
    TrainingReport,
    PreannotationReport,
    ExportReport,
)


def add_reports(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    references, schemas = msgspec.json.schema_components(REPORTS, ref_template=REFERENCE)
    components = result["components"]["schemas"]
    components.update(schemas)
    components["JobDetail"]["properties"]["result"] = {"anyOf": [*references, {"type": "null"}]}
    return result
