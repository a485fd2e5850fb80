use fastapi_client::types::InvoiceInput;

use crate::fastapi;

#[test]
fn a_uuid_a_decimal_and_a_local_time_come_back_unchanged() {
    let client = fastapi();
    let id = "67e55044-10b1-426f-9247-bb680e5fe0c8".parse().unwrap();
    let invoice = client.get_invoice(id).blocking().unwrap();
    assert_eq!(invoice.id, id);
    assert_eq!(invoice.amount.to_string(), "12345678901234567.89");
    assert_eq!(invoice.issued_at.to_string(), "2026-03-04 05:06:07");

    let copy = InvoiceInput::new(id, invoice.amount.into(), invoice.issued_at);
    let echo = client.echo_invoice_with(copy).blocking().unwrap();
    assert_eq!(echo, invoice);
}
