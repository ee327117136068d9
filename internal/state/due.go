package state

// NextDue returns the monotonic time at which the guest next has work to do, or Forever if time alone brings none.
func (in *Instance) NextDue() int64 {
	dueOf := func(tasks []Task) int64 {
		if len(tasks) == 0 {
			return Forever
		}
		if p := tasks[len(tasks)-1].Stack.Pending; p != nil && p.Wait.Retry {
			return max(p.Wait.Until, in.Clock)
		}
		return in.Clock
	}
	due := dueOf(in.Tasks)
	if in.Threads == nil {
		return due
	}
	for _, t := range in.Threads.All {
		if t.Status != Blocked {
			due = min(due, dueOf(t.Tasks))
		}
	}
	return due
}
