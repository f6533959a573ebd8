"""OpenTelemetry spans, which hold a request's route, status and id, and nothing else of it."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from motet_shared.errors import MotetError
from motet_shared.serving.context import TRACE_HEADER, Context

if TYPE_CHECKING:
    from opentelemetry.trace import Span

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


def is_traced() -> bool:
    return any(map(os.environ.get, _ENDPOINTS))


class Tracer:
    """Exports over OTLP/HTTP. The standard OTEL_* variables say where, and how much to sample."""

    def __init__(self, service: str) -> None:
        try:
            from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
            from opentelemetry.sdk.resources import Resource
            from opentelemetry.sdk.trace import TracerProvider
            from opentelemetry.sdk.trace.export import BatchSpanProcessor
            from opentelemetry.trace import SpanKind
            from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
        except ImportError:
            raise MotetError(
                f"traces need OpenTelemetry: install Motet's `otel` extra, or unset {_ENDPOINTS[0]}"
            ) from None
        name = os.environ.get("OTEL_SERVICE_NAME", f"motet-{service}")
        self._provider = TracerProvider(resource=Resource.create({"service.name": name}))
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("motet")
        self._propagator = TraceContextTextMapPropagator()
        self._kind = SpanKind.SERVER

    def begin(self, context: Context, parents: Sequence[str]) -> "list[Span]":
        """A span under each parent, so that a batch shows in the trace of all its requests."""
        traces = (self._propagator.extract({TRACE_HEADER: parent}) for parent in parents)
        spans = [self._tracer.start_span("request", trace, self._kind) for trace in traces]
        context.spans = tuple(
            f"00-{ids.trace_id:032x}-{ids.span_id:016x}-{ids.trace_flags:02x}"
            for ids in (span.get_span_context() for span in spans)
        )
        return spans

    def end(self, spans: "Sequence[Span]", context: Context, route: str, status: int) -> None:
        for span in spans:
            span.update_name(route)
            span.set_attribute("http.route", route)
            span.set_attribute("http.response.status_code", status)
            span.set_attribute("motet.request_id", context.ids)
            span.end()

    def close(self) -> None:
        self._provider.shutdown()
