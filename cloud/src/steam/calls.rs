//! All that calls Steam.
//!
//! Five calls are `unsafe`, since the `steamworks` crate has no safe form of them. Its own writer
//! closes the stream, and so replaces the file, even after a write has failed; its reader spins with
//! no time-out; and it has no quota and no batches.
//!
//! Each is sound because Steam stays initialised while a `Client` lives, and is given pointers only
//! with the length of their buffers.
#![allow(unsafe_code)]

use std::ffi::CString;

use steamworks::{Client, sys};

use super::Api;

/// Calls a function of `ISteamRemoteStorage`, from a method of the client.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        unsafe { sys::$function(sys::SteamAPI_SteamRemoteStorage_v016() $(, $argument)*) }
    };
}

impl Api for Client {
    fn is_enabled(&self) -> bool {
        let storage = self.remote_storage();
        storage.is_cloud_enabled_for_account() && storage.is_cloud_enabled_for_app()
    }

    fn names(&self) -> Vec<String> {
        self.remote_storage().files().into_iter().map(|file| file.name).collect()
    }

    fn size(&self, name: &str) -> Option<usize> {
        let mut files = self.remote_storage().files().into_iter();
        files.find(|file| file.name == name)?.size.try_into().ok()
    }

    fn read(&self, name: &str, buffer: &mut [u8]) -> bool {
        let (Ok(name), Ok(len)) = (CString::new(name), buffer.len().try_into()) else {
            return false;
        };
        call!(SteamAPI_ISteamRemoteStorage_FileRead(name.as_ptr(), buffer.as_mut_ptr().cast(), len))
            == len
    }

    fn write(&self, name: &str, bytes: &[u8]) -> bool {
        let (Ok(name), Ok(len)) = (CString::new(name), bytes.len().try_into()) else {
            return false;
        };
        call!(SteamAPI_ISteamRemoteStorage_FileWrite(name.as_ptr(), bytes.as_ptr().cast(), len))
    }

    fn room(&self) -> Option<u64> {
        let (mut total, mut left) = (0, 0);
        call!(SteamAPI_ISteamRemoteStorage_GetQuota(&mut total, &mut left)).then_some(left)
    }

    fn begin_batch(&self) -> bool {
        call!(SteamAPI_ISteamRemoteStorage_BeginFileWriteBatch())
    }

    fn end_batch(&self) {
        call!(SteamAPI_ISteamRemoteStorage_EndFileWriteBatch());
    }
}
