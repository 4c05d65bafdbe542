"""Work that belongs to the server and to no visitor: warming up, and giving memory back."""

import asyncio
import ctypes
import gc
import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx
from streamlit.runtime.state import SessionState

GONE_AFTER_SECONDS = 120
"""Long enough for a tab to reconnect after a network blip with its work intact."""
_ROUND_SECONDS = 15

_last_seen: dict[str, tuple[float, ScriptRunContext]] = {}
_importing = threading.Lock()


def admit() -> None:
    """Called as each run starts. It waits for the warm-up: two threads importing can deadlock."""
    with st.empty():
        if _importing.locked():
            _fetch_plotly()
            with _importing:
                st.empty()
    if context := get_script_run_ctx():
        _last_seen[context.session_id] = time.monotonic(), context


def _fetch_plotly() -> None:
    """The waiting browser can load its chart library now, and not when the first chart comes."""
    for chunk in (Path(st.__file__).parent / "static/static/js").glob("PlotlyChart.*.js"):
        address = f"new URL('static/js/{chunk.name}', document.baseURI)"
        st.html(f"<script>import({address})</script>", unsafe_allow_javascript=True)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    threading.Thread(target=_warm_up, daemon=True).start()
    rounds = asyncio.create_task(_tidy())
    yield
    rounds.cancel()
    if workers := sys.modules.get("rarelab.study.comparison.workers"):
        workers.shut_down()
        gc.collect()  # Their locks go with them.


def _warm_up() -> None:
    """The slow imports, while the browser is still opening."""
    with _importing:
        for module in ("pages._table", "pages._scatters", "sklearn.ensemble"):
            import_module(module)
    # Modules never become garbage, and without them a collection is too short to notice.
    gc.freeze()


async def _tidy() -> None:
    """Streamlit drops a departed visitor only when another leaves, so the last would stay."""
    while True:
        await asyncio.sleep(_ROUND_SECONDS)
        server, now = runtime.get_instance(), time.monotonic()
        for session, (seen, context) in list(_last_seen.items()):
            if server.is_active_session(session):
                _last_seen[session] = now, context
            elif now - seen > GONE_AFTER_SECONDS:
                server.close_session(session)
                _empty(context)
                del _last_seen[session]
        await asyncio.to_thread(_release)


def _empty(context: ScriptRunContext) -> None:
    """Streamlit's loop holds the last session that it served, and so that visitor's table.

    Widgets' callbacks hold the table too, and no public call forgets those.
    """
    with suppress(AttributeError):
        context.fragment_storage.clear()
        SessionState.__init__(context.session_state._state)


def _release() -> None:
    """Both allocators keep freed memory for themselves unless they are asked for it."""
    gc.collect()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    with suppress(AttributeError, OSError, TypeError):  # Only glibc has it.
        ctypes.CDLL(None).malloc_trim(0)
