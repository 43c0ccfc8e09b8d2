package system

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Group is a process and its descendants. Ctrl-C does not reach them, and they end when this process does.
type Group struct{ job windows.Handle }

// StartGroup starts the command in a job object, whose processes Windows kills when its one handle is closed.
func StartGroup(cmd *exec.Cmd, _ string) (*Group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, os.NewSyscallError("CreateJobObject", err)
	}
	group := &Group{job}
	if err := group.start(cmd); err != nil {
		group.Kill()
		return nil, err
	}
	return group, nil
}

// limits is passed as a bare address, so it must not be on a stack, which may move. Without
// the second flag, a plugin that crashes may wait behind a dialog until its time-out.
var limits = &windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{
	BasicLimitInformation: windows.JOBOBJECT_BASIC_LIMIT_INFORMATION{
		LimitFlags: windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
	},
}

func (g *Group) start(cmd *exec.Cmd) error {
	_, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	if err != nil {
		return os.NewSyscallError("SetInformationJobObject", err)
	}
	// It starts suspended, so that it has no child before it is in the job. Its hidden console gets no Ctrl-C.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW}
	if err := cmd.Start(); err != nil {
		return err
	}
	var errAdmit error
	err = cmd.Process.WithHandle(func(process uintptr) { errAdmit = g.admit(windows.Handle(process)) })
	if err := errors.Join(err, errAdmit); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return err
	}
	return nil
}

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// admit puts a suspended process in the job, and lets it run.
func (g *Group) admit(process windows.Handle) error {
	if err := windows.AssignProcessToJobObject(g.job, process); err != nil {
		return os.NewSyscallError("AssignProcessToJobObject", err)
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return os.NewSyscallError("NtResumeProcess", windows.NTStatus(status))
	}
	return nil
}

// Kill ends every process of the group. Call it once.
func (g *Group) Kill() { _ = windows.CloseHandle(g.job) }

// outsideStatuses are the exit statuses that taskkill and the Task Manager give, PowerShell's Stop-Process,
// a closed console, and logging off.
var outsideStatuses = []uint32{1, 0xFFFFFFFF, 0xC000013A, 0x40010004}

// EndedFromOutside reports whether a process ended as it would if a user or the system had ended it.
func EndedFromOutside(state *os.ProcessState) bool {
	return slices.Contains(outsideStatuses, uint32(state.ExitCode()))
}

// EndAlike ends this process as another was ended from outside.
func EndAlike(state *os.ProcessState) { os.Exit(state.ExitCode()) }

// AwaitOrphaned returns when the parent of this process, which has this ID, has ended. If that cannot be
// watched, it never returns.
func AwaitOrphaned(parent int) {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(parent))
	if err != nil {
		select {}
	}
	_, _ = windows.WaitForSingleObject(process, windows.INFINITE)
}
