/// These rows as CSV, in which a spreadsheet takes no cell for a formula.
///
/// # Panics
///
/// If the rows differ in length.
pub fn csv_bytes(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.into_iter().map(inert)).expect("rows of one length");
    }
    writer.into_inner().expect("memory takes every write")
}

fn inert(cell: String) -> String {
    let runs = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
    if runs { format!("'{cell}") } else { cell }
}
