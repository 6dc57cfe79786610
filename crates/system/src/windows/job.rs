//! Limits a process by putting it into a job object.

use std::ptr;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOB_OBJECT_LIMIT_PROCESS_MEMORY,
    JOB_OBJECT_LIMIT_PROCESS_TIME, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

use crate::Limits;

/// Windows counts time in steps of 100 ns.
const TICKS_PER_SECOND: i64 = 10_000_000;

/// The job's handle stays open until this process ends. Its closing then ends any child too.
pub(crate) fn set_limits(limits: Limits) {
    let mut job_limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
        ProcessMemoryLimit: limits.memory_bytes as usize,
        ..Default::default()
    };
    let basic = &mut job_limits.BasicLimitInformation;
    basic.PerProcessUserTimeLimit = limits.processor_time.as_secs() as i64 * TICKS_PER_SECOND;
    basic.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY
        | JOB_OBJECT_LIMIT_PROCESS_TIME
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    // SAFETY: the pointer and the size are those of the structure that this class of information
    // takes. If there is no job, the later calls fail harmlessly.
    unsafe {
        let job = CreateJobObjectW(ptr::null(), ptr::null());
        SetInformationJobObject(
            job,
            JobObjectExtendedLimitInformation,
            ptr::from_ref(&job_limits).cast(),
            size_of_val(&job_limits) as u32,
        );
        AssignProcessToJobObject(job, GetCurrentProcess());
    }
}
