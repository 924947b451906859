//! All that a load gives, as text. The crate of random histories has this module too.

use savewright::{Error, Root, Warning};

pub fn of_load<T: Root>(file: &[u8]) -> String {
    match savewright::from_bytes::<T>(file) {
        Ok(new) => {
            of_value(&new.value.to_json().unwrap(), &new.value.encode().unwrap(), &new.warnings)
        }
        Err(error) => of_error(&error),
    }
}

pub fn of_value(json: &str, payload: &[u8], warnings: &[Warning]) -> String {
    let warnings: String =
        warnings.iter().map(|each| format!("{:?}: {each}\n", each.kind)).collect();
    format!("loaded\n{warnings}{json}\n{payload:?}")
}

pub fn of_error(error: &Error) -> String {
    format!("failed\n{:?}: {error}", error.kind())
}
