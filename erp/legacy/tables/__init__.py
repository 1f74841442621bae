"""The tables of the folder, in the order in which they are loaded."""

from erp.legacy.loading import Loader
from erp.legacy.tables.bills import Bills
from erp.legacy.tables.documents import Documents
from erp.legacy.tables.orders import Orders
from erp.legacy.tables.parties import Parties
from erp.legacy.tables.shipments import Shipments

LOADERS: dict[str, type[Loader]] = {
    each.name: each for each in (Parties, Orders, Shipments, Bills, Documents)
}
