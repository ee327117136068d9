package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/emterp/emterp/durable/internal/checked"
)

// A connection runs SQL, and turns SQLite's errors into this package's.
type connection struct {
	files      *checked.Files // nil if SQLite keeps the files by itself
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

func connect(path string, files *checked.Files) (*connection, error) {
	// Holding SQLite's own lock throughout spares each transaction its system calls, and the log its shared memory.
	settings := url.Values{"_pragma": {"locking_mode(EXCLUSIVE)"}}
	if files != nil {
		settings.Set("vfs", files.VFS)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings.Encode()}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	c := &connection{files: files, pool: pool, statements: map[string]*sql.Stmt{}}
	if c.conn, err = pool.Conn(context.Background()); err == nil {
		err = c.script("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cell_size_check = ON")
	}
	if err != nil {
		return nil, errors.Join(c.explain(err), c.close())
	}
	return c, nil
}

func (c *connection) close() error {
	var problems []error
	for _, statement := range c.statements {
		problems = append(problems, statement.Close())
	}
	if c.conn != nil {
		problems = append(problems, c.conn.Close())
	}
	return errors.Join(append(problems, c.pool.Close())...)
}

func (c *connection) script(text string) error {
	_, err := c.conn.ExecContext(context.Background(), text)
	return c.explain(err)
}

func (c *connection) prepare(query string) (*sql.Stmt, error) {
	if statement, found := c.statements[query]; found {
		return statement, nil
	}
	statement, err := c.conn.PrepareContext(context.Background(), query)
	if err != nil {
		return nil, c.explain(err)
	}
	c.statements[query] = statement
	return statement, nil
}

func (c *connection) exec(query string, args ...any) error {
	statement, err := c.prepare(query)
	if err != nil {
		return err
	}
	_, err = statement.Exec(args...)
	return c.explain(err)
}

// each scans a query's rows into fields, for as long as visit returns true.
func (c *connection) each(query string, args, fields []any, visit func() bool) error {
	statement, err := c.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return c.explain(err)
	}
	defer rows.Close() //nolint:errcheck // Err has the same
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return fmt.Errorf("%w (%w)", ErrDamaged, err)
		}
		if !visit() {
			break
		}
	}
	return c.explain(rows.Err())
}

// row scans a query's only row, or returns ErrNotFound.
func (c *connection) row(query string, args []any, fields ...any) error {
	found := false
	err := c.each(query, args, fields, func() bool { found = true; return true })
	if err == nil && !found {
		return ErrNotFound
	}
	return err
}

func (c *connection) explain(err error) error {
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok || errors.Is(err, ErrFull) || errors.Is(err, ErrDamaged) {
		return err
	}
	switch cause.Code() & 0xff {
	case codes.SQLITE_FULL:
		return fmt.Errorf("%w (%w)", ErrFull, err)
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return fmt.Errorf("%w (%w)", ErrDamaged, err)
	case codes.SQLITE_TOOBIG:
		return fmt.Errorf("a checkpoint, or a program with its warm state, is over the limit of 1 GB: keep less in the job's memory (%w)", err)
	case codes.SQLITE_BUSY:
		return ErrInUse
	case codes.SQLITE_IOERR, codes.SQLITE_CANTOPEN:
		if c.files != nil && c.files.Failure() != nil {
			return explainFull(c.files.Failure())
		}
	}
	return err
}

func explainFull(err error) error {
	const windowsDiskFull = 112
	errno, _ := errors.AsType[syscall.Errno](err)
	isFull := errno == syscall.ENOSPC || errno == syscall.EDQUOT || runtime.GOOS == "windows" && errno == windowsDiskFull
	if isFull && !errors.Is(err, ErrFull) {
		return fmt.Errorf("%w (%w)", ErrFull, err)
	}
	return err
}
