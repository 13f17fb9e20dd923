-- One row per system that has shipped a version: its last shipment.
from base.shipments qualify row_number() over (partition by system order by shipped_at desc, version desc) = 1
