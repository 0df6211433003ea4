package surface

import "syscall"

// Win32 returns the window that has an HWND.
func Win32(window uintptr) Native {
	program, _, _ := syscall.NewLazyDLL("kernel32.dll").NewProc("GetModuleHandleW").Call(0)
	return Native{"VK_KHR_win32_surface", "vkCreateWin32SurfaceKHR", createInfo{sType: 1000009000, handles: [2]uintptr{program, window}}}
}
