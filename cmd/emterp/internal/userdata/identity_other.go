//go:build !linux && !darwin

package userdata

func identityOf(string) string { return "" }
