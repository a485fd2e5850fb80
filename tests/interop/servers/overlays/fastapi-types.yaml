overlay: 1.0.0
info: {title: Own types for invoices, version: '1'}
actions:
  - target: $
    update:
      x-rust-crate:
        dependencies:
          uuid: {version: '1', features: [serde]}
          rust_decimal: '1'
      x-rust-formats:
        uuid: uuid::Uuid
        decimal: rust_decimal::Decimal
        local-time: chrono::NaiveDateTime
  - target: $.components.schemas['Invoice-Input','Invoice-Output'].properties.issued_at
    update: {format: local-time}
  - target: $.components.schemas['Invoice-Input'].properties.amount.anyOf[1]
    update: {format: decimal}
  - target: $.components.schemas['Invoice-Output'].properties.amount
    update: {format: decimal}
