"""The system calls that a worker may make. An allow-list, so root's extra powers are gone too."""

import contextlib
import errno
import fcntl
import os

from seccompy import Action, CmpOp, Filter

_HARMLESS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync
    fdatasync stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait
    epoll_pwait brk mmap mremap munmap mprotect futex set_robust_list rseq sched_yield
    sched_getaffinity rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause
    exit exit_group clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times
    getrusage getrandom getpid getppid gettid getuid geteuid getgid getegid uname sysinfo
    getrlimit
""".split()
# Landlock decides where these may act.
_ON_FILES = "unlink unlinkat rename renameat renameat2 mkdir mkdirat ftruncate".split()
_CLONE_THREAD = 0x10000
_FIRST_PRIVILEGED_ADVICE = 100  # MADV_HWPOISON
_FIOCLEX, _FIONCLEX = 0x5451, 0x5450
# Not F_SETOWN, which sends signals.
_FILE_CONTROLS = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL)


def worker_filter(*, may_write: bool) -> Filter:
    rules = Filter(default=Action.ERRNO | errno.EPERM)
    for name in _HARMLESS + (_ON_FILES if may_write else []):
        with contextlib.suppress(ValueError):  # Arm lacks the older calls
            rules.allow(name)
    for name, flags in ("open", 1), ("openat", 2):
        with contextlib.suppress(ValueError):
            # Before its version 3, Landlock lets O_TRUNC empty a file that may only be read.
            writing = os.O_ACCMODE | os.O_TRUNC | os.O_CREAT
            rules.allow(name, args=[(flags, CmpOp.MASKED_EQ, os.O_RDONLY, writing)])
            for mode in (os.O_WRONLY, os.O_RDWR) if may_write else ():
                rules.allow(name, args=[(flags, CmpOp.MASKED_EQ, mode, os.O_ACCMODE)])
    rules.allow("clone", args=[(0, CmpOp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)])
    rules.errno("clone3", errno.ENOSYS)  # seccomp cannot read its flags; libc falls back on clone
    rules.allow("madvise", args=[(2, CmpOp.LT, _FIRST_PRIVILEGED_ADVICE)])
    rules.allow("prlimit64", args={0: 0, 2: 0})  # reading its own limits
    for command in _FILE_CONTROLS:
        rules.allow("fcntl", args={1: command})
    for command in (_FIOCLEX, _FIONCLEX):
        rules.allow("ioctl", args={1: command})
    rules.errno("ioctl", errno.ENOTTY)
    assert rules.program  # compiled now, once, and not in every worker
    return rules
