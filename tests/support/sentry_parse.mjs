// Reads envelope files with Sentry's own parser, and prints what it found as one JSON array.
// Each payload that is not JSON is written beside its envelope, and the output names that file.
import { readFileSync, writeFileSync } from "node:fs";

import { decode } from "@msgpack/msgpack";
import { parseEnvelope } from "@sentry/core";

const utf8 = new TextDecoder("utf-8", { fatal: true });

function keep(path, bytes) {
  writeFileSync(path, bytes);
  return path;
}

function readReplay(payload, path) {
  const parts = decode(payload);
  const [header, entries] = utf8.decode(parts.replay_recording).split("\n");
  return {
    event: JSON.parse(utf8.decode(parts.replay_event)),
    recording_header: JSON.parse(header),
    recording: JSON.parse(entries),
    file: keep(path, parts.replay_video),
  };
}

function readItem([header, payload], path) {
  if (header.type === "replay_video") {
    return { header, ...readReplay(payload, path) };
  }
  if (header.type === "event" || header.type === "feedback") {
    return { header, event: JSON.parse(utf8.decode(payload)) };
  }
  // The parser takes an item of length 0 for one with no length, and so for a line of JSON.
  return { header, file: keep(path, header.length ? payload : "") };
}

function readEnvelope(path) {
  const [header, items] = parseEnvelope(readFileSync(path));
  return { header, items: items.map((item, index) => readItem(item, `${path}.${index}`)) };
}

console.log(JSON.stringify(process.argv.slice(2).map(readEnvelope)));
