"""The time and memory that a study will take."""

from rarelab.study.comparison.study import Study
from rarelab.study.comparison.work import make_sampler
from rarelab.study.forecast import Forecast
from rarelab.study.rehearsal import Rehearsal
from rarelab.study.threads import CORES


def study_forecast(study: Study, workers: int | None = None) -> Forecast:
    """For the fits that remain."""
    remaining = study.remaining()
    if not remaining:
        return Forecast()
    rehearsal = Rehearsal(study.lab, study.recipe, next(iter(remaining.values()))[0].split.train)
    seconds = memory = 0.0
    for entry, parts in remaining.items():
        sampler, model = make_sampler(entry.method, 0), study.make_model(entry, 0)
        for rows in (len(part.split.train) for part in parts):
            sample = rehearsal.resampling(entry.method, sampler, rows)
            fit = rehearsal.fitting(entry.method, sampler, entry.model, model, rows)
            seconds += sample.seconds + fit.seconds
            memory = max(memory, sample.memory + fit.memory)
    busy = min(workers or CORES, CORES, max(map(len, remaining.values())))
    return Forecast(seconds / busy, memory * busy)
