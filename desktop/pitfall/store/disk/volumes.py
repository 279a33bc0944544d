"""Whether other machines reach a folder, over the network or through a sync tool."""

import os
import re
import sys
from contextlib import suppress

from pitfall.store.disk import atomic

if sys.platform == "win32":
    import ctypes
if sys.platform != "linux":
    import subprocess

_NETWORK = re.compile(
    r"nfs\d?|cifs|smb3|smbfs|afpfs|afs|webdav|9p|virtiofs|vboxsf|ceph|lustre|gpfs|beegfs"
    r"|fuse\.(sshfs|rclone|glusterfs|grpcfuse|vmhgfs-fuse|gvfsd-fuse)"
)
_LINUX_MOUNT = re.compile(r"^\S+ (\S+) (\S+) \S+ \d+ \d+$", re.MULTILINE)
_BSD_MOUNT = re.compile(r" on (/.*) \((\w+)")
_SYNCED_NAMES = re.compile(
    "Dropbox|OneDrive|Google Drive|My Drive|Nextcloud|CloudStorage|Mobile Documents|iCloudDrive"
)
_SYNCED_MARKS = (".stfolder", ".dropbox.cache")
_DRIVE_REMOTE = 4


def is_on_network(folder: str) -> bool:
    folder = os.path.realpath(folder)
    if sys.platform == "win32":
        drive = os.path.splitdrive(folder)[0] + "\\"
        return bool(ctypes.windll.kernel32.GetDriveTypeW(drive) == _DRIVE_REMOTE)
    table = _mount_table()
    kinds = {
        point.replace("\\040", " "): kind
        for point, kind in _LINUX_MOUNT.findall(table) or _BSD_MOUNT.findall(table)
    }
    nearest = next((kinds[x] for x in _with_parents(folder) if x in kinds), "")
    return bool(_NETWORK.fullmatch(nearest))


def synced_folder(folder: str) -> str:
    """The sync tool's folder that holds this one, as far as names and marks tell."""
    for each in _with_parents(os.path.realpath(folder)):
        is_marked = any(os.path.exists(os.path.join(each, mark)) for mark in _SYNCED_MARKS)
        if is_marked or _SYNCED_NAMES.match(os.path.basename(each)):
            return each
    return ""


def _with_parents(folder: str) -> list[str]:
    parent = os.path.dirname(folder)
    return [folder] if parent == folder else [folder, *_with_parents(parent)]


def _mount_table() -> str:
    if sys.platform == "linux":
        with suppress(OSError):
            return os.fsdecode(atomic.read("/proc/self/mounts") or b"")
    else:
        with suppress(OSError, subprocess.SubprocessError):
            return os.fsdecode(subprocess.check_output(["/sbin/mount"], timeout=1))
    return ""
