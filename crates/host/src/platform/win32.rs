//! What the standard library does not offer on Windows: change times, file numbers and access lists.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::windows::fs::{OpenOptionsExt, symlink_dir, symlink_file};
use std::os::windows::io::{AsRawHandle, BorrowedHandle};
use std::path::Path;

use windows_permissions::constants::SeObjectType::{SE_FILE_OBJECT, SE_KERNEL_OBJECT};
use windows_permissions::constants::SecurityInformation;
use windows_permissions::utilities::current_process_sid;
use windows_permissions::{LocalBox, SecurityDescriptor, wrappers};
use windows_sys::Win32::Foundation::ERROR_PRIVILEGE_NOT_HELD;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT, FILE_STANDARD_INFO, FileBasicInfo,
    FileStandardInfo, GetFileInformationByHandleEx,
};

/// Windows counts steps of 100 nanoseconds from 1601. This is 1970.
const EPOCH: i64 = 116_444_736_000_000_000;

pub struct Facts {
    /// The same for all names of one file.
    pub index: u64,
    pub links: u64,
    pub allocated: u64,
    /// In nanoseconds since 1970.
    pub modified: i64,
    pub changed: i64,
}

impl Facts {
    #[allow(unsafe_code)]
    pub fn of(file: &File) -> io::Result<Self> {
        let (mut times, mut sizes) = (FILE_BASIC_INFO::default(), FILE_STANDARD_INFO::default());
        let (handle, times_bytes, sizes_bytes) = (file.as_raw_handle(), size_of_val(&times), size_of_val(&sizes));
        // SAFETY: the handle is open, and each call is given the structure that its class fills, with its size.
        let is_filled = unsafe {
            GetFileInformationByHandleEx(handle, FileBasicInfo, (&raw mut times).cast(), times_bytes as u32) != 0
                && GetFileInformationByHandleEx(handle, FileStandardInfo, (&raw mut sizes).cast(), sizes_bytes as u32)
                    != 0
        };
        if !is_filled {
            return Err(io::Error::last_os_error());
        }
        let nanos = |steps: i64| steps.saturating_sub(EPOCH).saturating_mul(100);
        Ok(Self {
            index: winapi_util::file::information(file)?.file_index(),
            links: sizes.NumberOfLinks.into(),
            allocated: sizes.AllocationSize.cast_unsigned(),
            modified: nanos(times.LastWriteTime),
            changed: nanos(times.ChangeTime),
        })
    }
}

/// Opens a file, folder or link itself, only to ask about it. That is in no other program's way.
pub fn look_at(path: &Path) -> io::Result<File> {
    OpenOptions::new().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT).open(path)
}

pub fn link(target: &Path, path: &Path, to_folder: bool) -> io::Result<()> {
    match if to_folder { symlink_dir(target, path) } else { symlink_file(target, path) } {
        Err(cause) if cause.raw_os_error() == Some(ERROR_PRIVILEGE_NOT_HELD.cast_signed()) => {
            Err(io::Error::other("it is a link, and Windows makes those only once you turn on Developer Mode"))
        }
        made => made,
    }
}

/// The user, as a security descriptor names them.
pub fn user() -> io::Result<String> {
    Ok(current_process_sid()?.to_string())
}

pub fn is_the_users(handle: BorrowedHandle) -> io::Result<bool> {
    let found = wrappers::GetSecurityInfo(&handle, SE_KERNEL_OBJECT, SecurityInformation::Owner)?;
    Ok(found.owner() == Some(&*current_process_sid()?))
}

/// Leaves one entry in the folder's access list, the user's, which all in the folder inherits.
pub fn close_to_others(folder: &Path) -> io::Result<()> {
    let (entry, list) = (format!("(A;OICI;FA;;;{})", user()?), SecurityInformation::Dacl);
    let present = wrappers::GetNamedSecurityInfo(folder, SE_FILE_OBJECT, list)?;
    // Setting the list visits every file below.
    if wrappers::ConvertSecurityDescriptorToStringSecurityDescriptor(&present, list)? == *format!("D:PAI{entry}") {
        return Ok(());
    }
    let wanted: LocalBox<SecurityDescriptor> = format!("D:P{entry}").parse()?;
    let alone = list | SecurityInformation::ProtectedDacl;
    wrappers::SetNamedSecurityInfo(folder, SE_FILE_OBJECT, alone, None, None, wanted.dacl(), None)
}
