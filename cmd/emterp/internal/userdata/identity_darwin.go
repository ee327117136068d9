package userdata

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func identityOf(path string) string {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil || stat.Btim.Sec <= 0 {
		return ""
	}
	return fmt.Sprint(stat.Ino, stat.Btim.Sec, stat.Btim.Nsec)
}
