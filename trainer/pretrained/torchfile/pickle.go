package torchfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// A pickle is read as plain data. What Python would look up or call is only written down.
type (
	list      struct{ items []any } // also a tuple, and a dictionary as a list of pairs
	global    string
	reference struct{ id any } // to a storage
	call      struct {
		function  global
		arguments any
	}
)

// maxSteps bounds the memory of a pickle. A tensor takes about 40.
const maxSteps = 1 << 20

// cursor reads through bytes. After the first fault it returns zeros and keeps the error.
type cursor struct {
	rest []byte
	err  error
}

func (c *cursor) fail(err error) {
	if c.err == nil {
		c.rest, c.err = nil, err
	}
}

func (c *cursor) take(n uint64) (taken []byte) {
	if n > uint64(len(c.rest)) {
		c.fail(errCutShort)
		return nil
	}
	taken, c.rest = c.rest[:n], c.rest[n:]
	return taken
}

func (c *cursor) number(size uint64) uint64 {
	var padded [8]byte
	copy(padded[:], c.take(size))
	return binary.LittleEndian.Uint64(padded[:])
}

func (c *cursor) line() string {
	line := c.take(uint64(bytes.IndexByte(c.rest, '\n')))
	c.take(1)
	return string(line)
}

type unpickler struct {
	*cursor
	stack      []any
	marks      []int
	memo       map[uint64]any
	references []reference
}

// unpickle reads one pickle of protocol 2, which torch.save writes, and lists the storages that it refers to.
func (c *cursor) unpickle() (any, []reference) {
	u := unpickler{cursor: c, memo: map[uint64]any{}}
	for steps := 0; c.err == nil && steps < maxSteps; steps++ {
		opcode := byte(c.number(1))
		if opcode == '.' { // STOP
			return u.pop(), u.references
		}
		u.step(opcode)
	}
	c.fail(errMalformed)
	return nil, nil
}

func (u *unpickler) step(opcode byte) {
	switch opcode {
	case 0x80: // PROTO
		if protocol := u.number(1); protocol > 2 {
			u.fail(fmt.Errorf("it uses pickle protocol %d, not torch.save's usual 2", protocol))
		}
	case 'N', 0x88, 0x89: // NONE, NEWTRUE, NEWFALSE: no flag concerns us
		u.push(nil)
	case 'K': // BININT1
		u.push(u.number(1))
	case 'M': // BININT2
		u.push(u.number(2))
	case 'J': // BININT; a negative one becomes too large for any size
		u.push(uint64(int32(u.number(4))))
	case 0x8A: // LONG1, by its low 64 bits
		u.push(u.number(u.number(1)))
	case 'U': // SHORT_BINSTRING, from Python 2
		u.push(string(u.take(u.number(1))))
	case 'X': // BINUNICODE
		u.push(string(u.take(u.number(4))))

	case 'q': // BINPUT
		u.memo[u.number(1)] = u.top()
	case 'r': // LONG_BINPUT
		u.memo[u.number(4)] = u.top()
	case 'h': // BINGET
		u.push(u.memo[u.number(1)])
	case 'j': // LONG_BINGET
		u.push(u.memo[u.number(4)])

	case '(': // MARK
		u.marks = append(u.marks, len(u.stack))
	case ')', ']', '}': // EMPTY_TUPLE, EMPTY_LIST, EMPTY_DICT
		u.push(&list{})
	case 0x85, 0x86, 0x87: // TUPLE1 to TUPLE3
		u.push(&list{u.popLast(int(opcode - 0x84))})
	case 't': // TUPLE
		u.push(&list{u.popMarked()})
	case 'a': // APPEND
		u.extend(u.popLast(1))
	case 'e': // APPENDS
		u.extend(u.popMarked())
	case 's': // SETITEM
		u.extend(pairs(u.popLast(2)))
	case 'u': // SETITEMS
		u.extend(pairs(u.popMarked()))

	case 'c': // GLOBAL
		u.pushGlobal(global(u.line() + "." + u.line()))
	case 'R': // REDUCE
		u.reduce()
	case 'b': // BUILD sets attributes, such as a state dictionary's _metadata
		u.pop()
	case 'Q': // BINPERSID
		r := reference{u.pop()}
		u.references = append(u.references, r)
		u.push(r)
	default:
		u.fail(fmt.Errorf("it has the pickle instruction %#02x, which saving tensors does not need", opcode))
	}
}

func (u *unpickler) pushGlobal(name global) {
	if _, isStorage := storageTypes[name]; !isStorage && name != orderedDict && name != rebuildTensor && name != rebuildParameter {
		u.fail(fmt.Errorf("it calls for the Python code %.80q, and only tensors are read", name))
	}
	u.push(name)
}

func (u *unpickler) reduce() {
	arguments := u.pop()
	switch function, _ := u.pop().(global); {
	case function != orderedDict:
		u.push(call{function, arguments})
	case item(arguments, 0) != nil: // Python 2 passes the pairs
		u.push(item(arguments, 0))
	default:
		u.push(&list{})
	}
}

func (u *unpickler) push(value any) { u.stack = append(u.stack, value) }

func (u *unpickler) pop() any { return item(&list{u.popLast(1)}, 0) }

func (u *unpickler) top() any {
	value := u.pop()
	u.push(value)
	return value
}

func (u *unpickler) popLast(n int) []any {
	if n < 0 || n > len(u.stack) {
		u.fail(errMalformed)
		return nil
	}
	from := len(u.stack) - n
	values := slices.Clone(u.stack[from:])
	u.stack = u.stack[:from]
	return values
}

func (u *unpickler) popMarked() []any {
	if len(u.marks) == 0 {
		u.fail(errMalformed)
		return nil
	}
	mark := u.marks[len(u.marks)-1]
	u.marks = u.marks[:len(u.marks)-1]
	return u.popLast(len(u.stack) - mark)
}

func (u *unpickler) extend(values []any) {
	if target, isList := u.top().(*list); isList {
		target.items = append(target.items, values...)
	} else {
		u.fail(errMalformed)
	}
}

func pairs(keysAndValues []any) (pairs []any) {
	for pair := range slices.Chunk(keysAndValues, 2) {
		pairs = append(pairs, &list{pair})
	}
	return pairs
}

// items gives nothing for a value that is no list, and item gives nil for an item that it lacks.
func items(value any) []any {
	if l, isList := value.(*list); isList {
		return l.items
	}
	return nil
}

func item(value any, index int) any {
	if all := items(value); index < len(all) {
		return all[index]
	}
	return nil
}
