"""Run a job over the inputs on this machine, and write the results."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

from clintime.batch.duplicates import marking_duplicates
from clintime.batch.job import Finished, Job
from clintime.batch.workers import run_job
from clintime.cli.destinations import explaining_write_errors, opened, refuse_a_piped_copy, refuse_to_overwrite
from clintime.cli.reporting import Report, say
from clintime.cli.writing import Destination
from clintime.formats.records import from_line, read_records
from clintime.inputs.discovery import Inputs
from clintime.inputs.requests import Request

Run = Callable[[Iterable[Request]], Iterator[Finished]]
_INTERRUPTED = 130


def run_batch(
    job: Job, inputs: Inputs, dates: Mapping[str, str | None], destination: Destination, jobs: int | None
) -> int:
    """Returns the exit status. `dates` are those that `inputs` gives every note; other ones start a run anew."""
    if job.no_text:
        destination.format.check_without_text()
    refuse_to_overwrite(inputs.paths, destination.path)
    refuse_a_piped_copy(inputs.paths, destination.path)
    if inputs.passed_over:
        say(f"warning: passed over {inputs.passed_over} files that are not notes, such as {inputs.first_passed_over}")
    requests = destination.limited(marking_duplicates(inputs.requests(job.order)))
    shares_the_terminal = destination.path is None and sys.stdout.isatty()
    report = Report(lambda: inputs.expected, not shares_the_terminal, destination.format.name == "jsonl")
    run = partial(run_job, job, jobs=jobs)
    try:
        with explaining_write_errors(destination.path):
            if destination.path is None or destination.is_a_stream:
                with closing(run(requests)) as results:
                    _to_a_stream(_reported(results, report), destination)
            else:
                identity = repr((job.identity(), [path.resolve() for path in inputs.paths], dates, inputs.columns))
                _to_a_file(requests, run, destination, destination.path, identity, report)
    except KeyboardInterrupt:
        say("stopped" if destination.is_a_stream else "stopped; the same command goes on from here")
        return _INTERRUPTED
    finally:
        report.clear_progress()
    return report.finish()


def _reported(results: Iterable[Finished], report: Report) -> Iterator[str]:
    for result in results:
        yield result.line
        report.add(result.id, result.error, result.warnings)


def _to_a_stream(lines: Iterable[str], destination: Destination) -> None:
    if destination.format.name != "jsonl":
        destination.write(from_line(line, "results") for line in lines)
        return
    with opened(destination.path) as stream:
        for line in lines:
            stream.write(line)
            stream.flush()


def _to_a_file(
    requests: Iterator[Request], run: Run, destination: Destination, path: Path, identity: str, report: Report
) -> None:
    from clintime.batch.spool import spooling  # Its file lock is slow to import.

    with spooling(path.resolve(), identity) as spool:
        for error in spool.recover(requests):
            report.add("", error)
        if spool.found_other_work:
            say("warning: an unfinished run had other inputs, flags or model; what differs is not reused")
        if spool.count:
            say(f"resuming after {spool.count:,} notes")
        report.clear_progress()  # The notes that an earlier run did must not count toward this run's rate.
        for result in spool.extend(requests, run):
            report.add(result.id, result.error, result.warnings)
        if report.failures == report.done:
            spool.is_discarded = True  # Every note failed, so an earlier output stays as it was.
        elif destination.format.name == "jsonl":
            spool.move_records_to(path.resolve())
        else:
            destination.write(read_records(spool.records))
