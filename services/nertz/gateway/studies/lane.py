"""A queue of jobs, and the one worker process that does them in turn."""

import asyncio
import contextlib
import logging
import os
import sys
from asyncio.subprocess import PIPE, Process

from nertz.gateway.studies.jobs import ANSWER_HEAD, JOB_HEAD, Answer, Job

QUEUE_MAX = 32
JOB_S_MAX = 90
"""Far more than any job needs, since on a busy machine a worker gets only what time is left."""
IDLE_S_MAX = 300
LOWEST_PRIORITY = 19

# With -P, no file in the current directory can pass for a module.
_COMMAND = (sys.executable, "-P", "-m", "nertz.gateway.studies.program")

log = logging.getLogger(__name__)


class BusyError(Exception):
    """A job was not done, through no fault of its file."""


class Lane:
    """Its worker is started by the first job. It ends when it is idle, or with the event loop."""

    def __init__(self) -> None:
        self._queue: asyncio.Queue[tuple[Job, asyncio.Future[Answer | None]]] = asyncio.Queue()
        self._worker: Process | None = None
        self._serving: asyncio.Task[None] | None = None

    async def do(self, job: Job) -> Answer:
        if self._queue.qsize() >= QUEUE_MAX:
            raise BusyError("The site is studying many replays just now. Try again in a moment.")
        done: asyncio.Future[Answer | None] = asyncio.get_running_loop().create_future()
        self._queue.put_nowait((job, done))
        self._serving = self._serving or asyncio.create_task(self._serve())
        if answer := await done:
            return answer
        raise BusyError("The site could not finish studying this replay. Try again in a moment.")

    async def _serve(self) -> None:
        try:
            while True:
                try:
                    async with asyncio.timeout(IDLE_S_MAX if self._worker else None):
                        job, done = await self._queue.get()
                except TimeoutError:
                    await self._stop_worker()
                    continue
                answer = await self._try(job)
                if not done.cancelled():
                    done.set_result(answer)
                del job, done, answer  # They may be megabytes, and the next job far off.
        finally:
            await self._stop_worker()

    async def _try(self, job: Job) -> Answer | None:
        try:
            async with asyncio.timeout(JOB_S_MAX):
                return await self._exchange(job)
        # A closed pipe is a RuntimeError to uvloop, and an overrun is an OSError.
        except (OSError, EOFError, RuntimeError) as error:
            log.warning("A worker failed at %s, and is replaced: %r", job.study.name, error)
            await self._stop_worker()
            return None

    async def _exchange(self, job: Job) -> Answer:
        if self._worker is None or self._worker.returncode is not None:
            self._worker = await asyncio.create_subprocess_exec(*_COMMAND, stdin=PIPE, stdout=PIPE)
            # From here and not by itself, so that its imports give way too.
            os.setpriority(os.PRIO_PROCESS, self._worker.pid, LOWEST_PRIORITY)
        jobs, answers = self._worker.stdin, self._worker.stdout
        assert jobs
        assert answers
        jobs.write(JOB_HEAD.pack(job.study, job.hand, len(job.file)))
        jobs.write(job.file)
        holds, length = ANSWER_HEAD.unpack(await answers.readexactly(ANSWER_HEAD.size))
        return Answer(holds, await answers.readexactly(length))

    async def _stop_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            with contextlib.suppress(ProcessLookupError):
                worker.kill()
            # It is not seen to end until its pipe has been read out.
            await worker.communicate()
