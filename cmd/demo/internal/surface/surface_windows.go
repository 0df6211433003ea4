package surface

import "syscall"

// Win32 returns the window that has an HWND.
func Win32(window uintptr) Native {
	program, _, _ := syscall.NewLazyDLL("kernel32.dll").NewProc("GetModuleHandleW").Call(0)
	info := createInfo{sType: 1000009000, handles: [2]uintptr{program, window}}
	return Native{"VK_KHR_win32_surface", "vkCreateWin32SurfaceKHR", info}
}
