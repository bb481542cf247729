// Checks a registry's log with Go's own verifier: `tlog URL [VERSIONS [SINCE]]`.
// It follows docs/log-format.md, and prints what it has checked. SKILLPIN_TOKEN is optional.
package main

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func require(holds bool, what string) {
	if !holds {
		log.Fatal(what)
	}
}

func get(path string) []byte {
	request := must(http.NewRequest("GET", os.Args[1]+"/log/"+path, nil))
	if token := os.Getenv("SKILLPIN_TOKEN"); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	require(response.StatusCode == 200, path+": "+response.Status)
	return must(io.ReadAll(response.Body))
}

// C2SP's paths are Go's without the height.
func getTile(tile tlog.Tile) []byte {
	return get(strings.NewReplacer("tile/8/data", "tile/entries", "tile/8", "tile").Replace(tile.Path()))
}

type tiles struct{}

func (tiles) Height() int                     { return 8 }
func (tiles) SaveTiles([]tlog.Tile, [][]byte) {}
func (tiles) ReadTiles(wanted []tlog.Tile) (data [][]byte, err error) {
	for _, tile := range wanted {
		data = append(data, getTile(tile))
	}
	return
}

func open(key, checkpoint string) tlog.Tree {
	verifier := must(note.NewVerifier(key))
	lines := strings.Split(must(note.Open([]byte(checkpoint), note.VerifierList(verifier))).Text, "\n")
	require(len(lines) == 4 && lines[0] == verifier.Name(), "the checkpoint is malformed")
	return tlog.Tree{N: must(strconv.ParseInt(lines[1], 10, 64)), Hash: must(tlog.ParseHash(lines[2]))}
}

// Every entry, each checked against the tiles of hashes, which are checked against the checkpoint.
func entries(tree tlog.Tree, hashes tlog.HashReader) (leaves []string) {
	for start := int64(0); start < tree.N; start += 256 {
		tile := tlog.Tile{H: 8, N: start / 256, W: 256}
		if tree.N-start < 256 {
			tile.W = int(tree.N - start)
		}
		signed := must(tlog.ReadTileData(tile, hashes))
		tile.L = -1
		for bundle := getTile(tile); len(bundle) > 0; signed = signed[tlog.HashSize:] {
			end := 2 + int(binary.BigEndian.Uint16(bundle))
			hash := tlog.RecordHash(bundle[2:end])
			require(string(hash[:]) == string(signed[:tlog.HashSize]), "an entry is not in the tree")
			leaves, bundle = append(leaves, string(bundle[2:end])), bundle[end:]
		}
	}
	require(int64(len(leaves)) == tree.N, "entries are missing")
	return
}

func hashOf(parts ...any) string {
	sum := sha256.Sum256(must(json.Marshal(parts)))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func main() {
	key := strings.TrimSpace(string(get("key")))
	tree := open(key, string(get("checkpoint")))
	hashes := tlog.TileHashReader(tree, tiles{})
	leaves := entries(tree, hashes)

	var answer struct {
		Checkpoint  string
		Consistency map[int64]tlog.TreeProof
		Versions    []struct {
			Opening struct {
				Position, Version                     int64
				Action, Publisher, Name, Digest, Salt string
				Repository, Commit                    *string
			}
			Checkpoint   string
			Inclusion    tlog.RecordProof
			AuditKey     string `json:"audit_key"`
			Announcement int64
			Announced    tlog.RecordProof `json:"announcement_inclusion"`
		}
	}
	asked := append(os.Args[2:], "", "")
	check(json.Unmarshal(get("proofs?versions="+asked[0]+"&since="+asked[1]), &answer))
	require(open(key, answer.Checkpoint) == tree, "the proofs are of another tree")
	for size, proof := range answer.Consistency {
		check(tlog.CheckTree(proof, tree.N, tree.Hash, size, must(tlog.TreeHash(size, hashes))))
	}
	for _, version := range answer.Versions {
		own, it := open(key, version.Checkpoint), version.Opening
		require(own.Hash == must(tlog.TreeHash(own.N, hashes)), "a checkpoint is of another tree")
		commitment := hashOf("skillpin change", it.Salt, it.Action, it.Publisher, it.Name, it.Version,
			it.Digest, it.Repository, it.Commit)
		require(strings.HasPrefix(leaves[it.Position], "change "+commitment+" "), "an opening is wrong")
		leaf := tlog.RecordHash([]byte(leaves[it.Position]))
		check(tlog.CheckRecord(version.Inclusion, own.N, own.Hash, it.Position, leaf))
		line := "publisher " + hashOf("skillpin publisher", it.Publisher) + " " + version.AuditKey + "\n"
		check(tlog.CheckRecord(version.Announced, own.N, own.Hash, version.Announcement, tlog.RecordHash([]byte(line))))
	}
	fmt.Printf("%d entries, %d consistency proofs, %d versions\n", tree.N, len(answer.Consistency), len(answer.Versions))
}
