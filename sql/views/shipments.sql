-- One row per time that a version was recorded as shipped.
--   shipment_id: Identifies the shipment.
--   shipped_at: When it was recorded, in UTC.
--   measured_on: The day of the version's latest run at that time, whose rate was accepted.
--   is_in_use: Whether this is the system's last shipment, and so the gate's baseline.
select
    shipments.system,
    shipments.version,
    shipments.shipped_at,
    shipments.measured_on,
    in_use.shipment_id is not null as is_in_use,
    shipments.shipment_id
from base.shipments as shipments
left join steps.versions_in_use as in_use on shipments.shipment_id = in_use.shipment_id
