package arrays

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
)

// IsZip reports whether a file starts as a zip archive does. A .npz file is one, of .npy files.
func IsZip(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

// ListNPZ returns the arrays of a .npz file.
func ListNPZ(file *io.SectionReader) ([]Array, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, errors.New("is a zip archive that is cut short or damaged: copy it again, or save it afresh")
	}
	if len(archive.File) > mostArrays {
		return nil, errTooMany
	}
	var found []Array
	for _, member := range archive.File {
		name, isArray := strings.CutSuffix(member.Name, ".npy")
		if !isArray {
			continue
		}
		array, err := arrayIn(member, file.Size())
		if err != nil {
			return nil, err
		}
		array.Name = name
		found = append(found, array)
	}
	if found == nil {
		return nil, errors.New("is a spreadsheet or a zip archive: save the sheet as CSV, or unpack the archive")
	}
	return found, nil
}

func arrayIn(member *zip.File, archiveSize int64) (Array, error) {
	source, err := member.Open()
	if err != nil {
		return Array{}, fault(err)
	}
	defer source.Close()
	array, offset, err := readNPYHeader(source)
	if err != nil || array.Obstacle != (Obstacle{}) {
		return array, err
	}
	room := min(member.UncompressedSize64, uint64(archiveSize)*mostInflation)
	if !array.fitsIn(int64(room) - offset) {
		return Array{}, errCutShort
	}
	array.open = func() (io.Reader, error) {
		source, err := member.Open() // it holds nothing but memory, so it need not be closed
		if err != nil {
			return nil, err
		}
		return source, skip(source, offset)
	}
	return array, nil
}
