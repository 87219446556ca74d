"""All that the holder of a projector's lease does."""

from nertz.process.tasks import first_of
from nertz.projector.careers import keep_careers
from nertz.projector.projector import Projector
from nertz.store.leases import Lease
from nertz.store.site import Store


async def project(store: Store, lease: Lease, keep_days: float) -> None:
    """The results have one order, so one partition's holder folds them for all."""
    careers = [keep_careers(store)] if lease.partition == 0 else []
    await first_of(Projector(store, lease, keep_days).run(), *careers)
