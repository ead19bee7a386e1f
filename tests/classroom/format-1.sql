BEGIN TRANSACTION;
CREATE TABLE outcomes (
    student TEXT PRIMARY KEY, digest TEXT NOT NULL, conditions TEXT NOT NULL,
    status TEXT NOT NULL, notes TEXT NOT NULL, report TEXT, figures TEXT
);
INSERT INTO "outcomes" VALUES('4100','5999c17290413fd4a92bd0c5264b098ee3beafa9fdcd3209e71f710b08fc6f5f','05162325d507977a794fcde96a78e89dabe9319de5f7019a033d7641d9079897','graded','','{
  "format": 1,
  "assignment": "quiz",
  "title": "A short quiz",
  "file": "hw.ipynb",
  "language": "en",
  "seed": 7,
  "score": 10.0,
  "max_score": 10.0,
  "notes": [],
  "exercises": [
    {
      "id": "centre",
      "title": "Centring",
      "score": 4.0,
      "max_score": 4.0,
      "checks": [
        {
          "id": "centre.values",
          "function": "centre",
          "title": "Subtracts the mean.",
          "status": "passed",
          "score": 4.0,
          "max_score": 4.0,
          "message": "",
          "mistake": null,
          "hint": null,
          "stand_ins": [],
          "evidence": null,
          "answer": null
        }
      ]
    },
    {
      "id": "norm",
      "title": "Length",
      "score": 4.0,
      "max_score": 4.0,
      "checks": [
        {
          "id": "norm.euclidean",
          "function": "norm",
          "title": "Gives the Euclidean length.",
          "status": "passed",
          "score": 3.0,
          "max_score": 3.0,
          "message": "",
          "mistake": null,
          "hint": null,
          "stand_ins": [],
          "evidence": null,
          "answer": null
        },
        {
          "id": "norm.zero",
          "function": "norm",
          "title": "The zero vector has length 0.",
          "status": "passed",
          "score": 1.0,
          "max_score": 1.0,
          "message": "",
          "mistake": null,
          "hint": null,
          "stand_ins": [],
          "evidence": null,
          "answer": null
        }
      ]
    },
    {
      "id": "proof",
      "title": "The derivative of softplus",
      "score": 2.0,
      "max_score": 2.0,
      "checks": [
        {
          "id": "proof.derivation",
          "function": null,
          "title": "Every step holds",
          "status": "passed",
          "score": 2.0,
          "max_score": 2.0,
          "message": "Every link holds, and the chain leads to the claim.",
          "mistake": null,
          "hint": null,
          "stand_ins": [],
          "evidence": null,
          "answer": "$f''(x) = \\frac{1}{1 + e^x} \\cdot e^x = \\frac{1}{1 + e^{-x}}$"
        }
      ]
    }
  ],
  "unchecked": [],
  "isolation": {
    "level": "confined",
    "description": "Confined: no files but its own, no network, no other processes."
  },
  "versions": {
    "python": "3.11.7",
    "propgrade": "0.1.0",
    "hypothesis": "6.177.3",
    "numpy": "2.4.6",
    "scipy": "1.17.1",
    "scikit-learn": "1.9.1",
    "matplotlib": "3.11.2"
  }
}
',NULL);
INSERT INTO "outcomes" VALUES('4103','018eb2a73159c336f59d29a3df6ec12b66a8c53d00182546d1c114e87529a6b3','05162325d507977a794fcde96a78e89dabe9319de5f7019a033d7641d9079897','review','','{
  "format": 1,
  "assignment": "quiz",
  "title": "A short quiz",
  "file": "hw.ipynb",
  "language": "en",
  "seed": 7,
  "score": 8.0,
  "max_score": 10.0,
  "notes": [],
  "exercises": [
    {
      "id": "centre",
      "title": "Centring",
      "score": 4.0,
      "max_score": 4.0,
      "checks": [
        {
          "id": "centre.values",
          "function": "centre",
          "title": "Subtracts the mean.",
          "status": "passed",
          "score": 4.0,
          "max_score": 4.0,
          "message": "",
          "mistake": null,
          "hint": null,
          "stand_ins": [],
          "evidence": null,
          "answer": null
        }
      ]
    },
    {
      "id": "norm",
      "title": "Length",
      "score": 4.0,
      "max_score": 4.0,
      "checks": [
        {
          "id": "norm.euclidean",
          "function": "norm",
          "title": "Gives the Euclidean length.",
          "status": "passed",
          "score": 3.0,
          "max_score": 3.0,
          "message": "",
          "mistake": null,
          "hint": null,
          "stand_ins": [],
          "evidence": null,
          "answer": null
        },
        {
          "id": "norm.zero",
          "function": "norm",
          "title": "The zero vector has length 0.",
          "status": "passed",
          "score": 1.0,
          "max_score": 1.0,
          "message": "",
          "mistake": null,
          "hint": null,
          "stand_ins": [],
          "evidence": null,
          "answer": null
        }
      ]
    },
    {
      "id": "proof",
      "title": "The derivative of softplus",
      "score": 0.0,
      "max_score": 2.0,
      "checks": [
        {
          "id": "proof.derivation",
          "function": null,
          "title": "Every step holds",
          "status": "review",
          "score": 0.0,
          "max_score": 2.0,
          "message": "The checker cannot tell what this means: `\\heartsuit(x)`. Check its brackets and subscripts, and define any letter of your own, as in `u = 1 + x`. It is not marked wrong: your instructor will read it.",
          "mistake": null,
          "hint": null,
          "stand_ins": [],
          "evidence": null,
          "answer": "The <b>outer</b> slope is $\\frac{1}{u}$, so $f''(x) = \\heartsuit(x) = \\text{a sigmoid}$"
        }
      ]
    }
  ],
  "unchecked": [],
  "isolation": {
    "level": "confined",
    "description": "Confined: no files but its own, no network, no other processes."
  },
  "versions": {
    "python": "3.11.7",
    "propgrade": "0.1.0",
    "hypothesis": "6.177.3",
    "numpy": "2.4.6",
    "scipy": "1.17.1",
    "scikit-learn": "1.9.1",
    "matplotlib": "3.11.2"
  }
}
',NULL);
INSERT INTO "outcomes" VALUES('4104','c118c43c1c1778c5fc147c6fc9f6c24e9918effd76357875989bfeea07664f20','05162325d507977a794fcde96a78e89dabe9319de5f7019a033d7641d9079897','unreadable','hw.ipynb is cut short, as after an unfinished download or upload; save the notebook again and hand in the whole file.',NULL,NULL);
INSERT INTO "outcomes" VALUES('4101','8820034037f4db9d801351d7b2d023f6611648f8d96b0215a9f960f018b9c8b6','05162325d507977a794fcde96a78e89dabe9319de5f7019a033d7641d9079897','graded','','{
  "format": 1,
  "assignment": "quiz",
  "title": "A short quiz",
  "file": "作业 (1).ipynb",
  "language": "en",
  "seed": 7,
  "score": 6.0,
  "max_score": 10.0,
  "notes": [],
  "exercises": [
    {
      "id": "centre",
      "title": "Centring",
      "score": 0.0,
      "max_score": 4.0,
      "checks": [
        {
          "id": "centre.values",
          "function": "centre",
          "title": "Subtracts the mean.",
          "status": "failed",
          "score": 0.0,
          "max_score": 4.0,
          "message": "The result at [0] is 12.36, but should be 0.44.",
          "mistake": "added",
          "hint": "You add the mean. Subtract it.",
          "stand_ins": [],
          "evidence": {
            "inputs": {
              "x": "[6.4, 8.3, 7.4, 3.6, 4.1]"
            },
            "expected": "[ 0.44,  2.34,  1.44, -2.36, -1.86]",
            "actual": "[12.36, 14.26, 13.36,  9.56, 10.06]",
            "reproduce": "import numpy as np; centre(np.array([6.4, 8.3, 7.4, 3.6, 4.1]))",
            "traceback": [],
            "printed": null
          },
          "answer": null
        }
      ]
    },
    {
      "id": "norm",
      "title": "Length",
      "score": 4.0,
      "max_score": 4.0,
      "checks": [
        {
          "id": "norm.euclidean",
          "function": "norm",
          "title": "Gives the Euclidean length.",
          "status": "passed",
          "score": 3.0,
          "max_score": 3.0,
          "message": "",
          "mistake": null,
          "hint": null,
          "stand_ins": [],
          "evidence": null,
          "answer": null
        },
        {
          "id": "norm.zero",
          "function": "norm",
          "title": "The zero vector has length 0.",
          "status": "passed",
          "score": 1.0,
          "max_score": 1.0,
          "message": "",
          "mistake": null,
          "hint": null,
          "stand_ins": [],
          "evidence": null,
          "answer": null
        }
      ]
    },
    {
      "id": "proof",
      "title": "The derivative of softplus",
      "score": 2.0,
      "max_score": 2.0,
      "checks": [
        {
          "id": "proof.derivation",
          "function": null,
          "title": "Every step holds",
          "status": "passed",
          "score": 2.0,
          "max_score": 2.0,
          "message": "Every link holds, and the chain leads to the claim.",
          "mistake": null,
          "hint": null,
          "stand_ins": [],
          "evidence": null,
          "answer": "$f''(x) = \\frac{1}{1 + e^x} \\cdot e^x = \\frac{1}{1 + e^{-x}}$"
        }
      ]
    }
  ],
  "unchecked": [],
  "isolation": {
    "level": "confined",
    "description": "Confined: no files but its own, no network, no other processes."
  },
  "versions": {
    "python": "3.11.7",
    "propgrade": "0.1.0",
    "hypothesis": "6.177.3",
    "numpy": "2.4.6",
    "scipy": "1.17.1",
    "scikit-learn": "1.9.1",
    "matplotlib": "3.11.2"
  }
}
',NULL);
CREATE TABLE overrides (
    student TEXT NOT NULL, exercise TEXT NOT NULL, points REAL, why TEXT NOT NULL,
    who TEXT NOT NULL, made TEXT NOT NULL, digest TEXT NOT NULL
);
INSERT INTO "overrides" VALUES('4101','centre',1.0,'A slip of the sign','instructor','2026-12-25T20:18:47Z','8820034037f4db9d801351d7b2d023f6611648f8d96b0215a9f960f018b9c8b6');
CREATE TABLE pages (student TEXT PRIMARY KEY, stamp TEXT NOT NULL);
INSERT INTO "pages" VALUES('4100','');
INSERT INTO "pages" VALUES('4101','854295294764b760bb73571909c8278b472084d37ee8205d4126c254ca4a9015');
INSERT INTO "pages" VALUES('4103','e47f31c84030386992049c804ae9b444fd36f5fc50e96740f69e27dac69e35d8');
INSERT INTO "pages" VALUES('4104','ec948f8606761c5f50b515eb844ba7ae55e9bc10d32c63f86b81e243ddd60583');
INSERT INTO "pages" VALUES('4107','0625e5c97d6c8361c6eb9f2b37a248115bc20e431e1569f5d072f6733d90a53f');
CREATE TABLE receipts (
    student TEXT PRIMARY KEY, name TEXT NOT NULL, source TEXT NOT NULL, platform TEXT NOT NULL,
    digest TEXT NOT NULL, conditions TEXT NOT NULL, submitted TEXT, marked_late INTEGER NOT NULL
);
INSERT INTO "receipts" VALUES('4100','Student No000','/course/bb.zip','Blackboard','5999c17290413fd4a92bd0c5264b098ee3beafa9fdcd3209e71f710b08fc6f5f','05162325d507977a794fcde96a78e89dabe9319de5f7019a033d7641d9079897','2026-03-01T20:15:00',0);
INSERT INTO "receipts" VALUES('4101','学生001','/course/bb.zip','Blackboard','8820034037f4db9d801351d7b2d023f6611648f8d96b0215a9f960f018b9c8b6','05162325d507977a794fcde96a78e89dabe9319de5f7019a033d7641d9079897','2026-03-01T20:15:00',0);
INSERT INTO "receipts" VALUES('4103','Student No003','/course/bb.zip','Blackboard','018eb2a73159c336f59d29a3df6ec12b66a8c53d00182546d1c114e87529a6b3','05162325d507977a794fcde96a78e89dabe9319de5f7019a033d7641d9079897','2026-03-01T20:15:00',0);
INSERT INTO "receipts" VALUES('4104','学生004','/course/bb.zip','Blackboard','c118c43c1c1778c5fc147c6fc9f6c24e9918effd76357875989bfeea07664f20','05162325d507977a794fcde96a78e89dabe9319de5f7019a033d7641d9079897','2026-03-01T20:15:00',0);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('seed','7');
INSERT INTO "settings" VALUES('assignment','"/course/quiz"');
INSERT INTO "settings" VALUES('paper','{"name":"quiz","title":"A short quiz","points":{"centre":4.0,"norm":4.0,"proof":2.0},"fingerprint":"69d8cb496a3b12c48507d87d6679e6397c23e86c038cb5e75e259ebd4770967c","versions":{"python":"3.11.7","propgrade":"0.1.0","hypothesis":"6.177.3","numpy":"2.4.6","scipy":"1.17.1","scikit-learn":"1.9.1","matplotlib":"3.11.2"}}');
INSERT INTO "settings" VALUES('language','"en"');
INSERT INTO "settings" VALUES('roster','[{"ids":["4100"],"name":"Student No000"},{"ids":["4101"],"name":"学生001"},{"ids":["4103"],"name":"Student No003"},{"ids":["4104"],"name":"学生004"},{"ids":["4107"],"name":"学生007"}]');
INSERT INTO "settings" VALUES('late','{"due":"2026-03-01T12:00:59+08:00","percent_a_day":10.0,"extensions":[{"person":{"ids":["4100"],"name":""},"days":0,"until":"2026-03-05T23:59:59"}]}');
COMMIT;
PRAGMA user_version = 1;
