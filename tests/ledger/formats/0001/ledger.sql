BEGIN TRANSACTION;
CREATE TABLE asks (
	question_id INTEGER NOT NULL, 
	batch_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	score DOUBLE, 
	suggestions JSON NOT NULL, 
	wanted INTEGER NOT NULL, 
	needs INTEGER NOT NULL, 
	CONSTRAINT pk_asks PRIMARY KEY (question_id), 
	CONSTRAINT fk_asks_batch_id FOREIGN KEY(batch_id) REFERENCES batches (id), 
	CONSTRAINT fk_asks_question_id FOREIGN KEY(question_id) REFERENCES questions (id) ON DELETE CASCADE
);
INSERT INTO "asks" VALUES(1,2,0,NULL,'[]',1,0);
INSERT INTO "asks" VALUES(2,1,1,NULL,'[]',0,0);
INSERT INTO "asks" VALUES(3,3,1,NULL,'[]',2,1);
INSERT INTO "asks" VALUES(5,3,0,NULL,'[]',1,1);
INSERT INTO "asks" VALUES(6,1,0,NULL,'[]',1,0);
INSERT INTO "asks" VALUES(8,2,1,NULL,'[]',1,0);
CREATE TABLE batches (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	role TEXT NOT NULL, 
	round INTEGER NOT NULL, 
	details JSON NOT NULL, 
	opened_at DOUBLE NOT NULL, 
	closed_at DOUBLE
);
INSERT INTO "batches" VALUES(1,'stored','train',1,'{"strategy": "random", "seconds": 0.022784831000535632}',1.79871834880679535868e+09,1.79871834883455538754e+09);
INSERT INTO "batches" VALUES(2,'stored','train',2,'{"strategy": "random", "seconds": 0.04233604599994578}',1798718349.01917,1.79871834902279162404e+09);
INSERT INTO "batches" VALUES(3,'stored','train',3,'{"strategy": "random", "seconds": 0.023635250000552332}',1.79871834928795886043e+09,NULL);
CREATE TABLE contexts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	text TEXT NOT NULL, 
	CONSTRAINT uq_contexts_campaign_digest UNIQUE (campaign, digest)
);
INSERT INTO "contexts" VALUES(1,'stored','e20f51f71a369a5461cc963c','Telephone review. First script for codeine issued. Told to come off amlodipine. Cannot tolerate warfarin. Booked in because of low back pain. Fully over the bout of blurred vision. No ankle swelling at any point. Entry typed by Dr Cazimar. Sending on to Dr Fenwhistle. To stay home from the job for 10 days. Recall set for three days from now. Liver ultrasound far from what it should be.');
INSERT INTO "contexts" VALUES(2,'stored','d849c0ff3c7793e70a84c61b','Seen in person. Impression: gout. Coeliac disease excluded. Mother had anaemia. Trouble with chest pain has settled. No palpitations at any point. Unwell for five days. Signed off for five weeks. Form given for full blood count. Spirometry flagged as urgent. Lipid profile unremarkable. Bisoprolol once caused facial swelling. Has used gabapentin daily for years. Told to come off prednisolone. Commenced on furosemide today.');
INSERT INTO "contexts" VALUES(3,'stored','3c9143a670ceabaa5b05f66e','Clinic note. Cannot tolerate sertraline. Furosemide to carry on at the usual dose. No longer takes amoxicillin. Now 67 kg in light clothing. Was 93 kg a year back. Hopes to reach 96 kg by summer. Mainly troubled by palpitations. Had heartburn last spring, now gone. Will ask Dr Dunmarrow for a second opinion. Dr Fenwhistle ran the consultation. Skin biopsy came back clear.');
INSERT INTO "contexts" VALUES(4,'stored','b74c152098b492cb3d8a3af0','Seen in person. Both parents were treated for anaemia. Reassured that it is not atrial fibrillation. Recall set for 10 days from now. Unwell for six weeks. Fit note covers three weeks. Sending on to Dr Fenwhistle. Entry typed by Dr Brennowe. No longer takes sertraline. Came out in hives after gabapentin. Attends with poor sleep. Denies night sweats. Head CT unremarkable.');
INSERT INTO "contexts" VALUES(5,'stored','98a67e76ee11ba142bfbaa49','Seen in person. Spirometry requested. Nothing to see on the liver ultrasound. Worrying changes on the full blood count. Withdrew codeine as it did not help. Naproxen once caused facial swelling. Amlodipine to carry on at the usual dose. Commenced on metformin today. Sending on to Dr Cazimar. Dr Fenwhistle ran the consultation. Denies blurred vision. Had numb fingers last spring, now gone.');
CREATE TABLE evaluations (
	round_id INTEGER NOT NULL, 
	identity TEXT NOT NULL, 
	version TEXT NOT NULL, 
	summary JSON NOT NULL, 
	resamples JSON NOT NULL, 
	predictions JSON NOT NULL, 
	CONSTRAINT pk_evaluations PRIMARY KEY (round_id, identity), 
	CONSTRAINT fk_evaluations_round_id FOREIGN KEY(round_id) REFERENCES rounds (id) ON DELETE CASCADE
);
INSERT INTO "evaluations" VALUES(1,'597868b398ac83adcfff6bec','0096086b6d9c971fa97a7ba7','{"questions": 4.0, "em": 25.0, "em_low": 0.0, "em_high": 50.0, "f1": 25.0, "f1_low": 0.0, "f1_high": 50.0, "coverage": 0.25}','[25.0, 25.0, 50.0, 50.0, 0.0, 0.0, 25.0, 25.0, 25.0, 0.0, 0.0, 50.0, 0.0, 50.0, 25.0, 50.0, 0.0, 25.0, 25.0, 25.0, 50.0, 50.0, 25.0, 25.0, 25.0, 25.0, 0.0, 0.0, 25.0, 25.0, 25.0, 25.0, 50.0, 25.0, 25.0, 25.0, 25.0, 0.0, 0.0, 25.0, 25.0, 25.0, 25.0, 25.0, 25.0, 0.0, 50.0, 25.0, 50.0, 0.0, 0.0, 50.0, 0.0, 50.0, 25.0, 50.0, 25.0, 0.0, 50.0, 50.0, 25.0, 50.0, 50.0, 25.0, 25.0, 25.0, 50.0, 0.0, 25.0, 50.0, 25.0, 0.0, 25.0, 0.0, 25.0, 25.0, 25.0, 0.0, 0.0, 25.0, 0.0, 25.0, 25.0, 0.0, 25.0, 25.0, 25.0, 0.0, 50.0, 25.0, 0.0, 0.0, 50.0, 0.0, 0.0, 0.0, 50.0, 0.0, 0.0, 0.0, 25.0, 50.0, 0.0, 0.0, 25.0, 25.0, 25.0, 0.0, 50.0, 25.0, 25.0, 50.0, 25.0, 50.0, 0.0, 25.0, 0.0, 50.0, 0.0, 50.0, 25.0, 25.0, 0.0, 25.0, 25.0, 50.0, 0.0, 50.0, 50.0, 25.0, 25.0, 25.0, 0.0, 25.0, 25.0, 25.0, 0.0, 25.0, 0.0, 25.0, 25.0, 25.0, 0.0, 50.0, 25.0, 0.0, 50.0, 0.0, 25.0, 0.0, 50.0, 25.0, 50.0, 25.0, 25.0, 25.0, 0.0, 50.0, 0.0, 50.0, 25.0, 25.0, 25.0, 0.0, 0.0, 25.0, 25.0, 0.0, 0.0, 25.0, 25.0, 0.0, 25.0, 50.0, 0.0, 0.0, 25.0, 0.0, 0.0, 25.0, 0.0, 50.0, 50.0, 25.0, 25.0, 50.0, 25.0, 0.0, 25.0, 25.0, 50.0, 25.0, 25.0, 50.0, 0.0, 25.0, 50.0, 0.0, 0.0, 25.0]','{"8242718159124927560": ["zzz", 0.1], "6852443942008803454": ["Head CT", 0.9], "6133836243333345604": ["zzz", 0.1], "7580425041275409817": ["zzz", 0.1]}');
INSERT INTO "evaluations" VALUES(2,'597868b398ac83adcfff6bec','0096086b6d9c971fa97a7ba7','{"questions": 4.0, "em": 75.0, "em_low": 50.0, "em_high": 100.0, "f1": 75.0, "f1_low": 50.0, "f1_high": 100.0, "coverage": 0.75}','[75.0, 75.0, 100.0, 100.0, 50.0, 50.0, 75.0, 75.0, 75.0, 50.0, 50.0, 100.0, 50.0, 100.0, 75.0, 100.0, 50.0, 75.0, 75.0, 75.0, 100.0, 100.0, 75.0, 75.0, 75.0, 75.0, 50.0, 50.0, 75.0, 75.0, 75.0, 75.0, 100.0, 75.0, 75.0, 75.0, 75.0, 50.0, 50.0, 75.0, 75.0, 75.0, 75.0, 75.0, 75.0, 50.0, 100.0, 75.0, 100.0, 50.0, 50.0, 100.0, 50.0, 100.0, 75.0, 100.0, 75.0, 50.0, 100.0, 100.0, 75.0, 100.0, 100.0, 75.0, 75.0, 75.0, 100.0, 50.0, 75.0, 100.0, 75.0, 50.0, 75.0, 50.0, 75.0, 75.0, 75.0, 50.0, 50.0, 75.0, 50.0, 75.0, 75.0, 50.0, 75.0, 75.0, 75.0, 50.0, 100.0, 75.0, 50.0, 50.0, 100.0, 50.0, 50.0, 50.0, 100.0, 50.0, 50.0, 50.0, 75.0, 100.0, 50.0, 50.0, 75.0, 75.0, 75.0, 50.0, 100.0, 75.0, 75.0, 100.0, 75.0, 100.0, 50.0, 75.0, 50.0, 100.0, 50.0, 100.0, 75.0, 75.0, 50.0, 75.0, 75.0, 100.0, 50.0, 100.0, 100.0, 75.0, 75.0, 75.0, 50.0, 75.0, 75.0, 75.0, 50.0, 75.0, 50.0, 75.0, 75.0, 75.0, 50.0, 100.0, 75.0, 50.0, 100.0, 50.0, 75.0, 50.0, 100.0, 75.0, 100.0, 75.0, 75.0, 75.0, 50.0, 100.0, 50.0, 100.0, 75.0, 75.0, 75.0, 50.0, 50.0, 75.0, 75.0, 50.0, 50.0, 75.0, 75.0, 50.0, 75.0, 100.0, 50.0, 50.0, 75.0, 50.0, 50.0, 75.0, 50.0, 100.0, 100.0, 75.0, 75.0, 100.0, 75.0, 50.0, 75.0, 75.0, 100.0, 75.0, 75.0, 100.0, 50.0, 75.0, 100.0, 50.0, 50.0, 75.0]','{"8242718159124927560": ["three weeks", 0.9], "6852443942008803454": ["Head CT", 0.9], "6133836243333345604": ["Naproxen", 0.9], "7580425041275409817": ["zzz", 0.1]}');
CREATE TABLE facts (
	campaign TEXT NOT NULL, 
	name TEXT NOT NULL, 
	value JSON NOT NULL, 
	CONSTRAINT pk_facts PRIMARY KEY (campaign, name)
);
INSERT INTO "facts" VALUES('stored','uid','"c11f6e4c09dd481db49c06cd3328f0cf"');
INSERT INTO "facts" VALUES('stored','checkpoints','{"no-model": false}');
INSERT INTO "facts" VALUES('stored','champion','{"round_id": 2, "scores": "34bbd879a94c5e541598bf2d"}');
INSERT INTO "facts" VALUES('stored','sets','{"test": {"identity": "597868b398ac83adcfff6bec", "version": "0096086b6d9c971fa97a7ba7", "size": 4}}');
INSERT INTO "facts" VALUES('stored','pool_at_start',8);
INSERT INTO "facts" VALUES('stored','pool_fingerprint','"bef159c7381b3c1e0c43efe3"');
INSERT INTO "facts" VALUES('stored','files','"7ec22c01bd5a4eb0584c202e"');
CREATE TABLE forgotten (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	name_hash BIGINT NOT NULL, 
	"key" BIGINT NOT NULL
);
CREATE TABLE gold (
	question_id INTEGER NOT NULL, 
	answers JSON NOT NULL, 
	aliases JSON NOT NULL, 
	CONSTRAINT pk_gold PRIMARY KEY (question_id), 
	CONSTRAINT fk_gold_question_id FOREIGN KEY(question_id) REFERENCES questions (id) ON DELETE CASCADE
);
CREATE TABLE labels (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	question_id INTEGER NOT NULL, 
	annotator TEXT NOT NULL, 
	source TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	answers JSON NOT NULL, 
	aliases JSON NOT NULL, 
	seconds DOUBLE, 
	suggested BOOLEAN NOT NULL, 
	replaces INTEGER, 
	token TEXT, 
	at DOUBLE NOT NULL, 
	CONSTRAINT fk_labels_question_id FOREIGN KEY(question_id) REFERENCES questions (id) ON DELETE CASCADE, 
	CONSTRAINT uq_labels_campaign_token UNIQUE (campaign, token), 
	CONSTRAINT uq_labels_replaces UNIQUE (replaces)
);
INSERT INTO "labels" VALUES(1,'stored',6,'oracle','oracle','answer','[["gabapentin", 336]]','[]',NULL,0,NULL,NULL,1.79871834882544040677e+09);
INSERT INTO "labels" VALUES(2,'stored',2,'oracle','oracle','answer','[["Dr Fenwhistle", 254]]','[]',NULL,0,NULL,NULL,1.79871834883421206473e+09);
INSERT INTO "labels" VALUES(3,'stored',1,'oracle','oracle','answer','[["low back pain", 127]]','[]',NULL,0,NULL,NULL,1.79871834902219533917e+09);
INSERT INTO "labels" VALUES(4,'stored',8,'oracle','oracle','answer','[["96 kg", 179]]','[]',NULL,0,NULL,NULL,1.79871834902256798739e+09);
INSERT INTO "labels" VALUES(5,'stored',3,'simulated-1','page','answer','[]','[]',18.0,0,NULL,'t1',1.79871834933336877818e+09);
INSERT INTO "labels" VALUES(6,'stored',6,'simulated-2','review','flag','[]','[]',9.0,0,NULL,NULL,1.7987183493345656395e+09);
INSERT INTO "labels" VALUES(7,'stored',2,'oracle','oracle','retract','[]','[]',NULL,0,2,NULL,1.79871834934579062463e+09);
CREATE TABLE leases (
	question_id INTEGER NOT NULL, 
	annotator TEXT NOT NULL, 
	until DOUBLE NOT NULL, 
	CONSTRAINT pk_leases PRIMARY KEY (question_id, annotator), 
	CONSTRAINT fk_leases_question_id FOREIGN KEY(question_id) REFERENCES asks (question_id) ON DELETE CASCADE
);
CREATE TABLE prices (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	since DOUBLE NOT NULL, 
	per_label DOUBLE, 
	per_hour DOUBLE, 
	compute_per_hour DOUBLE, 
	seconds_per_label DOUBLE NOT NULL
);
INSERT INTO "prices" VALUES(1,'stored',1.79871834875702166561e+09,0.3,20.0,NULL,60.0);
CREATE TABLE questions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	name TEXT NOT NULL, 
	text TEXT NOT NULL, 
	context_id INTEGER NOT NULL, 
	version BIGINT NOT NULL, 
	"key" BIGINT NOT NULL, 
	passage BIGINT NOT NULL, 
	first_passage BIGINT NOT NULL, 
	asked BOOLEAN NOT NULL, 
	held BOOLEAN NOT NULL, 
	CONSTRAINT fk_questions_context_id FOREIGN KEY(context_id) REFERENCES contexts (id), 
	CONSTRAINT uq_questions_campaign_name UNIQUE (campaign, name)
);
INSERT INTO "questions" VALUES(1,'stored','note-0-0-0','Why did the patient come?',1,3124290853526266252,3624960801712618665,2646942842697194029,2646942842697194029,1,0);
INSERT INTO "questions" VALUES(2,'stored','note-0-0-1','Which specialist takes over?',1,7125179959205803795,2395137938176432501,2646942842697194029,2646942842697194029,1,0);
INSERT INTO "questions" VALUES(3,'stored','note-0-0-2','What complaint was never present?',1,5286259050369738790,4285481328786134943,2646942842697194029,2646942842697194029,1,0);
INSERT INTO "questions" VALUES(4,'stored','note-0-0-3','How much time off work was given?',1,7043356352766634143,6930502217478721301,2646942842697194029,2646942842697194029,0,0);
INSERT INTO "questions" VALUES(5,'stored','note-0-1-2','How long have the symptoms lasted?',2,8456773084666435867,1212206815035202246,7192304505885316095,7192304505885316095,1,0);
INSERT INTO "questions" VALUES(6,'stored','note-0-1-3','What is the long-term medication?',2,1771554959409908949,2791425173319775779,7192304505885316095,7192304505885316095,1,0);
INSERT INTO "questions" VALUES(7,'stored','note-0-1-4','What was added to the treatment?',2,2613814527001889967,4266555610428945074,7192304505885316095,7192304505885316095,0,0);
INSERT INTO "questions" VALUES(8,'stored','note-0-2-0','What is the target weight?',3,3482033638153558111,4877022414917342393,13941303515026082,13941303515026082,1,0);
CREATE TABLE rounds (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	curve TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	settings JSON NOT NULL, 
	fingerprints JSON NOT NULL, 
	labels INTEGER NOT NULL, 
	label_ids JSON NOT NULL, 
	basis TEXT NOT NULL, 
	parent_id INTEGER, 
	opened_at DOUBLE NOT NULL, 
	training JSON, 
	seconds DOUBLE NOT NULL, 
	promotion TEXT
);
INSERT INTO "rounds" VALUES(1,'stored','1ef681ba22176aad7a554b0f',1,'{"name": "no-model", "retrain": "restart"}','{}',2,'[1, 2]','707e295b98ce0a2aaa7cb2f4',NULL,1.79871834885557627678e+09,'{"device": "none"}',0.0,NULL);
INSERT INTO "rounds" VALUES(2,'stored','1ef681ba22176aad7a554b0f',2,'{"name": "no-model", "retrain": "restart"}','{}',4,'[1, 2, 3, 4]','4ba37ee28d26ee7a732260ac',NULL,1.7987183490317256451e+09,'{"device": "none"}',0.0,NULL);
CREATE TABLE spanloop_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT spanloop_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "spanloop_version" VALUES('0001');
CREATE TABLE test_questions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	set_name TEXT NOT NULL, 
	name TEXT NOT NULL, 
	text TEXT NOT NULL, 
	context_id INTEGER NOT NULL, 
	"key" BIGINT NOT NULL, 
	passage BIGINT NOT NULL, 
	answers JSON NOT NULL, 
	aliases JSON NOT NULL, 
	CONSTRAINT fk_test_questions_context_id FOREIGN KEY(context_id) REFERENCES contexts (id)
);
INSERT INTO "test_questions" VALUES(5,'stored','test','note-1-0-0','How much time off work was given?',4,8242718159124927560,5061338094571506898,'[["three weeks", 172]]','[]');
INSERT INTO "test_questions" VALUES(6,'stored','test','note-1-0-1','Which test was normal?',4,6852443942008803454,5061338094571506898,'[["Head CT", 352]]','[]');
INSERT INTO "test_questions" VALUES(7,'stored','test','note-1-1-0','What is the patient allergic to?',5,6133836243333345604,854033190639917312,'[["Naproxen", 157]]','[]');
INSERT INTO "test_questions" VALUES(8,'stored','test','note-1-1-1','Which result was bad?',5,7580425041275409817,854033190639917312,'[["full blood count", 102]]','[]');
CREATE INDEX ix_questions_campaign_asked_held_id_passage ON questions (campaign, asked, held, id, passage);
CREATE INDEX ix_questions_context_id ON questions (context_id);
CREATE INDEX ix_test_questions_context_id ON test_questions (context_id);
CREATE INDEX ix_asks_batch_id ON asks (batch_id);
CREATE INDEX ix_asks_needs ON asks (needs);
CREATE INDEX ix_labels_question_id ON labels (question_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('contexts',5);
INSERT INTO "sqlite_sequence" VALUES('questions',8);
INSERT INTO "sqlite_sequence" VALUES('test_questions',8);
INSERT INTO "sqlite_sequence" VALUES('prices',1);
INSERT INTO "sqlite_sequence" VALUES('batches',3);
INSERT INTO "sqlite_sequence" VALUES('labels',7);
INSERT INTO "sqlite_sequence" VALUES('rounds',2);
COMMIT;
