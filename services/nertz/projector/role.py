"""All that the holder of a projector's lease does."""

from nertz.process.tasks import first_of
from nertz.projector.budget import Budget
from nertz.projector.careers import keep_careers
from nertz.projector.projector import Projector
from nertz.projector.retention import Retention
from nertz.store.leases import Lease
from nertz.store.site import Store


async def project(store: Store, lease: Lease, retention: Retention) -> None:
    """The holder of partition 0 also does what is done once for the whole site."""
    work = [Projector(store, lease, retention.replay_days).run()]
    if lease.partition == 0:
        work.append(keep_careers(store))
        if retention.budget_bytes:
            work.append(Budget(store, retention.budget_bytes).run())
    await first_of(*work)
