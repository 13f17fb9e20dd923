"""One small invented file in each format."""

RULE = "=" * 80

PRA = """\
\t\tDUMP OF SYSTEM ALIGNMENT STRUCTURE

Speaker sentences   0:  ann   #utts: 2
id: (ann-001)
Scores: (#C #S #D #I) 2 1 1 1
REF:  été RED FLEW home ***
HYP:  été BED **** home NOW
Eval:       S   D         I

id: (ann-002)
Scores: (#C #S #D #I) 0 0 0 0
"""
SGML = """\
<SYSTEM title="v2" format="2.4">
<SPEAKER id="ann">
<PATH id="(ann-001)" word_cnt="5" sequence="0">
C,"été","été":S,"red","bed":D,"flew",:C,"home","home":I,,"now"
</PATH>
<PATH id="(ann-002)" word_cnt="0" sequence="1">
</PATH>
</SPEAKER>
</SYSTEM>
"""
PER_UTT = """\
ann-001 ref  été  red  flew  home  ***
ann-001 hyp  été  bed   ***  home  now
ann-001 op    C    S     D     C    I
ann-001 #csid 2 1 1 1
ann-002 ref
ann-002 hyp
ann-002 op
ann-002 #csid 0 0 0 0
"""
SPEECHBRAIN = f"""\
%WER 75.00 [ 3 / 4, 1 ins, 1 del, 1 sub ]
%SER 50.00 [ 1 / 2 ]
Scored 2 sentences, 0 not present in hyp.
{RULE}
ALIGNMENTS

Format:
<utterance-id>, WER DETAILS
<eps> ; reference  ; on ; the ; first ;  line
  I   ;     S      ; =  ;  =  ;   S   ;   D
 and  ; hypothesis ; on ; the ; third ; <eps>
{RULE}
ann-001, %WER 75.00 [ 3 / 4, 1 ins, 1 del, 1 sub ]
été ; red ;  flew ; home ; <eps>
 =  ;  S  ;   D   ;  =   ;   I
été ; bed ; <eps> ; home ;  now
{RULE}
ann-002, %WER 0.00 [ 0 / 0, 0 ins, 0 del, 0 sub ]



"""
FSTALIGN = f"""\
           ref_token\thyp_token           \tIsErr\tClass\tWer_Tag_Entities
                 été\tété                 \t\t\t
                 red\tbed                 \tERR\t\t
                flew\t<del>               \tERR\t___3_VERB___\t
                home\thome                \t\t\t
               <ins>\tnow                 \tERR\t\t
{"-" * 60}
                Line\tGroup
                   3\tred flew <-> bed
                   6\t*** <-> now
"""
SCORED = {
    "pra": PRA,
    "sgml": SGML,
    "per-utt": PER_UTT,
    "speechbrain": SPEECHBRAIN,
    "fstalign": FSTALIGN,
}

TRN = """\
;; notes
the (uh) kite;noun (ann-001)
we {ok/okay/@} @ and/or left* (bo_x-4)
 (cy_a_5)
"""
STM = """\
;; LABEL "F" "Female" "female talkers"
call7 A ann 1.00 2.00 <O,F> red kite
call7 A ann 3.00 4.00 <O,F> IGNORE_TIME_SEGMENT_IN_SCORING
call7 A bo 7.00 8.00 <O> { ok / okay }
call7 A bo 9.00 10.00 <O>
call8 A cy 0.00 1.00 never heard
"""
CTM = """\
call7 a 1.10 0.20 red 0.93
call7 a 1.75 0.50 late
call7 a 5.00 0.20 early
call7 a * * <ALT_BEGIN>
call7 a 7.10 0.20 ok
call7 a * * <ALT>
call7 a * * <ALT_END>
call7 a 30.00 0.20 after
call9 a 1.00 0.20 stray
"""
NLP = """\
token|speaker|ts|endTs|punctuation|case|tags|wer_tags\r
Order|1|0.4|0.7||UC|[]|['8']\r
42|1|||.|CA|['3:CARDINAL']|['3', '8']\r
I'm|2||||UC|['4:CONTRACTION']|['4']\r
<foreign:fr>|2||||LC|[]|[]\r
"""
LHOTSE = """\
{"id": "s1", "recording_id": "call7", "start": 10.2, "duration": 2.35, "channel": 0, \
"text": "red kite", "language": "English", "speaker": "ann", "custom": {"accent": "north"}}
{"id": "c1", "type": "MixedCut", "duration": 5, "tracks": [\
{"offset": 3, "cut": {"supervisions": [{"start": 0, "text": "oui", "speaker": "bo", \
"language": "fr"}]}}, \
{"offset": 0, "cut": {"supervisions": [{"start": 1, "text": "go on", "speaker": "ann", \
"language": "en"}]}}]}
"""
TRANSCRIPTS = {
    "trn": TRN,
    "stm": STM,
    "ctm": CTM,
    "nlp": NLP,
    "lhotse": LHOTSE,
    "kaldi": "ann-001 the red\u00a0kite \nann-002\n\nbo-001\t>hlA {b}\n",
    "lines": "the red kite\n\nflew\u2028home\n",
    "icefall": "a:1:\tref=['THE', \"KITE'S\"]\na:1:\ttimestamp_ref=[0.1]\na:1:\thyp=[]\n",
    "whisper": '{"text": " 你好世界", "language": "zh", "segments": [{"id": 0, "text": "你好"}]}',
    "nemo": (
        '{"audio_filepath": "a.wav", "offset": 0, "text": "x", "pred_text": "y", "wer": NaN}\n'
        '{"audio_filepath": "a.wav", "offset": 10.50, "text": "z", "pred_text": "z"}\n'
    ),
    "common-voice": 'client_id\tpath\tsentence\tage\tlocale\n9f\tc1.mp3\t"Wait, she said\t\ten\n',
    "csv": 'id,ref,hyp,duration\n1,"a, b",c,1:02\n2,d,,0.5\n',
    "json": '[{"id": 1, "ref": "a", "alignment": [{"op": "D", "ref": "a"}], "elements": ["n: a"]}]',
    "jsonl": '{"id": 1, "ref": "a", "hyp": "b", "lang": "fr"}\n{"id": 2, "ref": "", "hyp": null}\n',
}
