package terminal

import (
	"fmt"

	"github.com/emterp/emterp/emterp"
)

func describeThread(thread emterp.Thread) string {
	mark, where := " ", "not begun"
	if thread.Selected {
		mark = "*"
	}
	if thread.File != "" {
		where = fmt.Sprintf("in %s at %s:%d", thread.Func, shortPath(thread.File), thread.Line)
	} else if thread.Func != "" {
		where = "in " + thread.Func
	}
	return fmt.Sprintf("%s %-3d %-8s %s", mark, thread.ID, thread.Status, where)
}

func (t *Terminal) selectThread(arguments string) error {
	id, err := number(arguments, t.d.Thread())
	if err == nil {
		err = t.d.SelectThread(id)
	}
	if err != nil {
		return err
	}
	t.printf("Thread %d.", id)
	t.frame = 0
	t.selectOwnFrame()
	t.showFrame(true)
	return nil
}
