"""Damaged files give a result or an InputError, and never another exception."""

import gzip
import json
import random
from collections import Counter
from contextlib import suppress

import pandas as pd
import pytest

from clintime.dates.resolver.ranker.params import ResolverParams
from clintime.document.note import Event, Link, Note, Timex
from clintime.formats.i2b2_xml import read_i2b2
from clintime.formats.mae import read_mae
from clintime.formats.records import read_records, to_line
from clintime.formats.ri2015 import read_ri2015
from clintime.formats.timeline_tsv import read_timeline_tsv
from clintime.formats.tool_xml import read_tool_xml
from clintime.formats.uima_xmi import read_xmi
from clintime.inputs.discovery import read_requests
from clintime.problems import InputError

ROUNDS = 300
ROW = {"id": "a", "text": 'Fever "today",\né.', "written": "3/14/2020 10:00", "events": [{"span": [0, 5]}]}
XML = """<?xml version="1.0" encoding="UTF-8" ?>
<R><TEXT><![CDATA[Fever 2020-03-04, two days later.]]></TEXT><TAGS>
<EVENT id="E0" start="0" end="5" text="Fever" type="PROBLEM" most-likely-start="2020-03-04 10:00"
 lowerbound-start="2020-03-04 09:00" upperbound-start="2020-03-04 11:00" most-likely-duration="0Y1M0D1H0m"
 lowerbound-duration="0Y0M0D1H0m" upperbound-duration="1Y0M0D1H0m" />
<TIMEX3 id="T0" start="6" end="16" type="DATE" val="2020-03-04T10:00" />
<TIMEX3 id="T1" start="18" end="26" type="DURATION" val="P2D" />
<RTIMEX3 id="T2" spans="18~32" type="DATE" val="2020-03-06" />
<SECTIME id="S0" start="6" end="16" type="ADMISSION" dvalue="2020-03-04" />
<TLINK id="L0" fromID="E0" toID="T0" type="OVERLAP" /><ANCHORLINK fromID="T2" toID="S0" relation="AFTER" />
</TAGS></R>"""
XMI = """<x:XMI xmlns:x="http://www.omg.org/XMI"><Sofa sofaString="Fever today"/>
<EVENT x:id="1" begin="0" end="5" TLINK="3"/><TIMEX3 x:id="2" begin="6" end="11"/><L x:id="3" role="BEFORE" target="2"/>
</x:XMI>"""
TSV = "E0\t2011-02-03 10:00\t2/13/2010 9:00 AM\t3-Mar-2011 12:30\t0Y2M1D1H5m\t0Y0M0D0H30m\t1Y0M0D0H0m\t\t\t\t\n"
RECORD = Note(
    "a",
    "ab",
    timexes=(Timex("T", (0, 1), "a", "DATE"),),
    events=(Event("E", (1, 2), "b"),),
    links=(Link("E", "T", "AFTER"),),
)
SCRAPS = [
    *"\"',;\t\r\n\0<>&[]{}\\-:0²٣\ufeff\u017f",
    "9" * 5000,
    "9999",
    "&#0;",
    "]]>",
    "\\ud800",
    "null",
    "NaN",
    "1e999",
    "[]",
]


def notes(path, _):
    for request in read_requests([path], None):
        to_line(request.note)


READERS = {
    "a.txt": (notes, ROW["text"].encode("utf-16")),
    "a.csv": (notes, pd.DataFrame([ROW | {"events": json.dumps(ROW["events"])}] * 2).to_csv()),
    "a.jsonl": (notes, f"{json.dumps(ROW)}\n" * 2),
    "b.jsonl": (notes, f"{json.dumps(ROW)}\n".encode("utf-16")),
    "a.json": (notes, json.dumps([ROW], indent=1)),
    "a.jsonl.gz": (notes, gzip.compress(json.dumps(ROW).encode(), mtime=0)),
    "a.parquet": (notes, pd.DataFrame([ROW]).to_parquet(index=False)),
    "a.xml": (notes, XML),
    "i2b2.xml": (read_i2b2, XML),
    "mae.xml": (read_mae, XML),
    "tool.xml": (read_tool_xml, XML),
    "xmi.xml": (read_xmi, XMI),
    "a.tsv": (read_timeline_tsv, TSV),
    "2015.csv": (read_ri2015, "docname,TIMEX_id,Anchor,Relation_to_anchor\n7.xml,T1,A,A\n"),
    "records.jsonl": (lambda path, _: list(read_records(path)), to_line(RECORD)),
    "a.yaml": (lambda path, _: ResolverParams.load(path), "version: 1\nresolver:\n  trees: 3\n  corpora: [sample]\n"),
}


def damaged(data, chance):
    for _ in range(chance.choice((1, 1, 2, 4))):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice((0, 0, 1, 1, 4, 20))
        scrap = chance.choice(
            (b"", chance.randbytes(end - start), data[start:end] * 2, *[chance.choice(SCRAPS).encode()] * 3)
        )
        data = data[:start] if chance.random() < 0.05 else data[:start] + scrap + data[end:]
    return data


@pytest.mark.parametrize("name", READERS)
def test_damage_never_crashes_a_reader(tmp_path, name):
    read, whole = READERS[name]
    whole, path, chance = whole if isinstance(whole, bytes) else whole.encode(), tmp_path / name, random.Random(name)
    path.write_bytes(whole)
    read(path, Counter())
    for _ in range(ROUNDS):
        path.write_bytes(damaged(whole, chance))
        with suppress(*[] if read is notes else [InputError]):
            read(path, Counter())
