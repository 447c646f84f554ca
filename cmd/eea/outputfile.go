package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"syscall"
)

// An outputFile is a stream, which is written directly, or a file that is written under a
// hidden name beside its target. That is made at the first write, so that a job which is
// killed during long work leaves nothing.
type outputFile struct {
	flag, path string
	target     string      // where the path's links lead; empty for a stream
	old        fs.FileInfo // what is there now, or nil

	mutex sync.Mutex // an interrupt discards the file from another goroutine
	file  *os.File
	ended bool
}

func (o *outputFile) isStream() bool { return o.target == "" }

func openOutput(path string) (*outputFile, error) {
	o := &outputFile{path: path}
	o.old, _ = os.Stat(path) // it need not exist
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && os.SameFile(info, o.old) {
			o.file = stream
			return o, nil
		}
	}
	target, err := followLinks(path)
	if err != nil {
		return nil, err
	}
	if o.old != nil {
		// Opening also refuses a read-only file, which a rename would replace.
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return nil, err
		}
		if !o.old.Mode().IsRegular() || isDescriptor(target) {
			o.file = file
			return o, nil
		}
		file.Close()
	}
	o.target = target
	probe, err := o.createHidden()
	if err != nil {
		return nil, err
	}
	probe.Close()
	return o, os.Remove(probe.Name())
}

// isDescriptor reports whether a name without links in its folder stands for a file that
// some process has open. Such a link leads to the file, but means the stream.
func isDescriptor(path string) bool {
	matched, _ := regexp.MatchString(`^/(dev|proc/\d+(/task/\d+)?)/fd/\d+$`, path)
	return matched
}

// followLinks returns the name that writing to a path would create or change.
func followLinks(path string) (string, error) {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		// The folder is not cleaned first, since "link/.." need not be ".".
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		next, err := os.Readlink(path)
		if err != nil || isDescriptor(path) {
			return path, nil
		}
		path = next
		if !filepath.IsAbs(next) {
			path = folder + string(filepath.Separator) + next
		}
	}
	return "", syscall.ELOOP
}

// collides reports whether one of two outputs would replace the other.
func (o *outputFile) collides(other *outputFile) bool {
	if o.isStream() || other.isStream() {
		return false
	}
	folder, _ := os.Stat(filepath.Dir(o.target)) // each has just held a probe
	otherFolder, _ := os.Stat(filepath.Dir(other.target))
	sameName := filepath.Base(o.target) == filepath.Base(other.target)
	return os.SameFile(o.old, other.old) || sameName && os.SameFile(folder, otherFolder)
}

func (o *outputFile) createHidden() (*os.File, error) {
	name := filepath.Join(filepath.Dir(o.target), fmt.Sprintf(".eea-%x", rand.Uint64()))
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil && o.old != nil {
		_ = file.Chmod(o.old.Mode()) // not every file system has modes
	}
	return file, err
}

// open returns the file, and makes it if this is its first use.
func (o *outputFile) open() (*os.File, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	var err error
	switch {
	case o.ended:
		err = fs.ErrClosed
	case o.file == nil:
		o.file, err = o.createHidden()
	}
	return o.file, err
}

func (o *outputFile) Write(p []byte) (int, error) {
	n := 0
	file, err := o.open()
	if err == nil {
		n, err = file.Write(p)
	}
	if err != nil {
		return n, cannotWrite(o.path, err)
	}
	return n, nil
}

func (o *outputFile) close() error {
	file, err := o.open()
	if err != nil || file == os.Stdout || file == os.Stderr {
		return err
	}
	return file.Close()
}

func (o *outputFile) rename() error {
	if o.isStream() {
		return nil
	}
	return os.Rename(o.file.Name(), o.target)
}

func (o *outputFile) discard() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.ended = true
	if o.file != nil && !o.isStream() {
		o.file.Close()
		os.Remove(o.file.Name()) // after a rename there is none
	}
}

// isBrokenPipe reports whether a write failed because its reader has left.
func isBrokenPipe(err error) bool {
	const pipeEnded, pipeClosing syscall.Errno = 109, 232 // Windows has no EPIPE
	if runtime.GOOS == "windows" {
		return errors.Is(err, pipeEnded) || errors.Is(err, pipeClosing)
	}
	return errors.Is(err, syscall.EPIPE)
}
