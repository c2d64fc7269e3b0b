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
INSERT INTO "asks" VALUES(1,3,3,4.39071178436279296875e+00,'[["of blurred vision. No", 162, 0.0002237157750641927], ["Cannot tolerate warfarin. Booked in because of low back pain. Fully over the bout of blurred vision. No", 80, 0.00021780890529043972], ["of low back pain. Fully over the bout of blurred vision. No", 124, 0.00021689065033569932]]',1,0);
INSERT INTO "asks" VALUES(2,3,4,4.390106201171875e+00,'[["Entry typed by Dr Cazimar. Sending on to Dr Fenwhistle. To stay home from the job for 10", 213, 0.00022662845731247216], ["on to Dr Fenwhistle. To stay home from the job for 10", 248, 0.00022214866476133466], ["To stay home from the job for 10", 269, 0.00022070363047532737]]',1,0);
INSERT INTO "asks" VALUES(3,3,2,4.39071226119995117187e+00,'[["of blurred vision. No", 162, 0.00022371493105310947], ["Cannot tolerate warfarin. Booked in because of low back pain. Fully over the bout of blurred vision. No", 80, 0.00021780954557470977], ["of low back pain. Fully over the bout of blurred vision. No", 124, 0.00021689149434678257]]',2,0);
INSERT INTO "asks" VALUES(4,3,1,4.39074230194091796875e+00,'[["Recall set for three days from now. Liver ultrasound far from what it should be", 308, 0.0002480103576090187], ["from what it should be", 365, 0.00023300260363612324], ["Liver ultrasound far from what it should be", 344, 0.00022707239259034395]]',1,0);
INSERT INTO "asks" VALUES(5,4,1,4.389003753662109375e+00,'[["with chest pain has settled. No palpitations at any point. Unwell for five days. Signed off for five weeks. Form given for full blood count", 88, 0.00022208956943359226], ["given for full blood count", 201, 0.00022101453214418143], ["Coeliac disease", 34, 0.00021639933402184397]]',1,1);
INSERT INTO "asks" VALUES(6,4,3,4.38887310028076171875e+00,'[["Form given for full blood count", 196, 0.0002221429458586499], ["with chest pain has settled. No palpitations", 88, 0.00022027132217772305], ["Lipid profile unremarkable. Bisoprolol once caused facial swelling. Has used gabapentin daily for years. Told to come off prednisolone. Commenced on furosemide", 259, 0.0002174446708522737]]',1,1);
INSERT INTO "asks" VALUES(7,4,4,4.38887310028076171875e+00,'[["Form given for full blood count", 196, 0.00022214250930119306], ["with chest pain has settled. No palpitations", 88, 0.0002202679606853053], ["Lipid profile unremarkable. Bisoprolol once caused facial swelling. Has used gabapentin daily for years. Told to come off prednisolone. Commenced on furosemide", 259, 0.00021744157129433006]]',1,1);
INSERT INTO "asks" VALUES(8,3,8,4.37767314910888671875e+00,'[["Form given for full blood count. Spirometry flagged as", 196, 0.00022012389672454447], ["Spirometry flagged as", 229, 0.00021899196144659072], ["used gabapentin daily for years. Told to come off prednisolone. Commenced on furosemide", 331, 0.0002139671560144052]]',2,0);
INSERT INTO "asks" VALUES(9,4,5,4.3888721466064453125e+00,'[["Form given for full blood count", 196, 0.00022214378986973315], ["with chest pain has settled. No palpitations", 88, 0.00022027635714039207], ["Lipid profile unremarkable. Bisoprolol once caused facial swelling. Has used gabapentin daily for years. Told to come off prednisolone. Commenced on furosemide", 259, 0.0002174477995140478]]',2,2);
INSERT INTO "asks" VALUES(15,1,6,NULL,'[]',1,0);
INSERT INTO "asks" VALUES(17,1,0,NULL,'[]',1,0);
INSERT INTO "asks" VALUES(18,1,3,NULL,'[]',1,0);
INSERT INTO "asks" VALUES(35,1,4,NULL,'[]',2,0);
INSERT INTO "asks" VALUES(38,1,2,NULL,'[]',2,0);
INSERT INTO "asks" VALUES(39,2,5,4.426448822021484375e+00,'[["Sending on to Dr", 167, 0.00020744462381117046], ["Sending on to Dr Brennowe. Booked in because of low back pain. Fully over the bout of numb", 167, 0.00020255609706509858], ["with atrial fibrillation. Most likely this is gout. Dr Fenwhistle ran the consultation. Sending on to Dr", 79, 0.00020245333143975586]]',1,0);
INSERT INTO "asks" VALUES(40,2,6,4.42644786834716796875e+00,'[["Sending on to Dr", 167, 0.00020744442008435726], ["Sending on to Dr Brennowe. Booked in because of low back pain. Fully over the bout of numb", 167, 0.00020255609706509858], ["with atrial fibrillation. Most likely this is gout. Dr Fenwhistle ran the consultation. Sending on to Dr", 79, 0.0002024516143137589]]',1,0);
INSERT INTO "asks" VALUES(41,2,4,4.426448822021484375e+00,'[["Sending on to Dr", 167, 0.00020744025823660195], ["Sending on to Dr Brennowe. Booked in because of low back pain. Fully over the bout of numb", 167, 0.0002025495341513306], ["with atrial fibrillation. Most likely this is gout. Dr Fenwhistle ran the consultation. Sending on to Dr", 79, 0.00020245219639036804]]',1,0);
INSERT INTO "asks" VALUES(42,2,7,4.42631053924560546875e+00,'[["Older brother lives with atrial fibrillation. Most likely this is gout. Dr Fenwhistle ran the consultation. Sending on", 59, 0.00019721056742127985], ["Booked in because of low back pain. Fully over the bout", 194, 0.0001964372058864683], ["Most likely this is gout. Dr Fenwhistle ran the consultation. Sending on", 105, 0.0001962540700333193]]',2,0);
INSERT INTO "asks" VALUES(43,2,3,4.42644977569580078125e+00,'[["Sending on to Dr", 167, 0.00020744462381117046], ["Sending on to Dr Brennowe. Booked in because of low back pain. Fully over the bout of numb", 167, 0.00020255455456208438], ["with atrial fibrillation. Most likely this is gout. Dr Fenwhistle ran the consultation. Sending on to Dr", 79, 0.0002024548884946853]]',1,0);
INSERT INTO "asks" VALUES(44,2,2,4.42644977569580078125e+00,'[["Sending on to Dr", 167, 0.00020744303765241057], ["Sending on to Dr Brennowe. Booked in because of low back pain. Fully over the bout of numb", 167, 0.00020255532581359148], ["with atrial fibrillation. Most likely this is gout. Dr Fenwhistle ran the consultation. Sending on to Dr", 79, 0.0002024483255809173]]',1,0);
INSERT INTO "asks" VALUES(45,2,1,4.42662096023559570312e+00,'[["Mainly troubled", 113, 0.00020671136735472828], ["Form given for chest X-ray. Now 81 kg in light clothing", 234, 0.00020249950466677547], ["Mainly troubled by a dry cough. Fully over the bout of nausea", 113, 0.00020234024850651622]]',1,0);
INSERT INTO "asks" VALUES(46,3,0,4.4151859283447265625e+00,'[["troubled by", 120, 0.00021008896874263883], ["Mainly troubled by", 113, 0.00020396143372636288], ["Dr Brennowe ran the consultation. Care passes to Dr Dunmarrow. Asked about ankle swelling: none. Mainly troubled by", 16, 0.00020356811000965536]]',1,0);
INSERT INTO "asks" VALUES(47,2,9,4.4260196685791015625e+00,'[["Worrying changes on the ECG. Form given for chest X", 205, 0.00021910811483394355], ["troubled by a dry cough. Fully over the bout of nausea. Skin biopsy came back clear. Worrying changes on the ECG. Form given for chest X", 120, 0.00021350488532334566], ["Worrying changes on the ECG. Form given for chest X-ray. Now 81 kg in light clothing", 205, 0.0002121118304785341]]',1,0);
INSERT INTO "asks" VALUES(48,2,8,4.42602062225341796875e+00,'[["Worrying changes on the ECG. Form given for chest X", 205, 0.00021910811483394355], ["troubled by a dry cough. Fully over the bout of nausea. Skin biopsy came back clear. Worrying changes on the ECG. Form given for chest X", 120, 0.00021350283350329846], ["Worrying changes on the ECG. Form given for chest X-ray. Now 81 kg in light clothing", 205, 0.0002121124416589737]]',1,0);
INSERT INTO "asks" VALUES(49,2,0,4.42668962478637695312e+00,'[["troubled by", 120, 0.00020578257681336254], ["Mainly troubled by", 113, 0.00020514772040769458], ["Dr Brennowe ran the consultation. Care passes to Dr Dunmarrow. Asked about ankle swelling: none. Mainly troubled by", 16, 0.0002045340952463448]]',2,0);
INSERT INTO "asks" VALUES(55,4,9,4.37753582000732421875e+00,'[["with psoriasis. No longer takes ramipril. Commenced on omeprazole today. Booked in because of numb fingers", 109, 0.0002285275113536045], ["with psoriasis. No longer takes ramipril. Commenced on omeprazole today. Booked in because of numb fingers. Denies heartburn. Fit note covers 10 weeks", 109, 0.00022103053925093263], ["with psoriasis. No longer takes ramipril. Commenced on omeprazole", 109, 0.0002206396748078987]]',2,2);
INSERT INTO "asks" VALUES(57,4,6,4.37766265869140625e+00,'[["with psoriasis", 109, 0.0002243340713903308], ["with psoriasis. No longer takes ramipril. Commenced on omeprazole today. Booked in because of numb fingers. Denies heartburn", 109, 0.00022172999160829931], ["with psoriasis. No longer takes ramipril. Commenced on omeprazole today. Booked in because of numb fingers", 109, 0.0002209416270488873]]',1,1);
INSERT INTO "asks" VALUES(58,4,7,4.37766265869140625e+00,'[["with psoriasis", 109, 0.0002243306371383369], ["with psoriasis. No longer takes ramipril. Commenced on omeprazole today. Booked in because of numb fingers. Denies heartburn", 109, 0.0002217280853074044], ["with psoriasis. No longer takes ramipril. Commenced on omeprazole today. Booked in because of numb fingers", 109, 0.00022093948791734874]]',1,1);
INSERT INTO "asks" VALUES(59,4,8,4.377536773681640625e+00,'[["with psoriasis. No longer takes ramipril. Commenced on omeprazole today. Booked in because of numb fingers", 109, 0.00022852554684504867], ["with psoriasis. No longer takes ramipril. Commenced on omeprazole today. Booked in because of numb fingers. Denies heartburn. Fit note covers 10 weeks", 109, 0.00022103097580838948], ["with psoriasis. No longer takes ramipril. Commenced on omeprazole", 109, 0.00022063757933210582]]',1,1);
INSERT INTO "asks" VALUES(66,3,9,4.37759923934936523437e+00,'[["Aiming for 85 kg. Had numb fingers last spring, now gone. Denies", 108, 0.00024423006107099354], ["First script for metformin issued. Was 87 kg a year back. Aiming for 85 kg. Had numb fingers last spring, now gone. Denies", 50, 0.0002397404459770769], ["Was 87 kg a year back. Aiming for 85 kg. Had numb fingers last spring, now gone. Denies", 85, 0.00023617986880708486]]',1,0);
INSERT INTO "asks" VALUES(67,3,6,4.37853097915649414062e+00,'[["Aiming for 85 kg. Had numb fingers last spring, now gone. Denies", 108, 0.00022020201140549034], ["Aiming for 85", 108, 0.00021758345246780664], ["Aiming for 85 kg. Had numb fingers last spring, now gone", 108, 0.0002165583282476291]]',1,0);
INSERT INTO "asks" VALUES(68,4,0,4.38926219940185546875e+00,'[["Booked in because of ankle swelling. Sending on to Dr Cazimar. Entry typed by Dr Elsivar. Both parents were treated for migraine", 184, 0.0002286278031533584], ["Booked in because of ankle swelling. Sending on to Dr Cazimar. Entry typed by Dr Elsivar. Both parents were treated for migraine. Most likely", 184, 0.00022568853455595672], ["daily for years. First script for metformin issued. Was 87 kg a year back. Aiming for 85 kg. Had numb fingers", 33, 0.00022186303976923227]]',1,1);
INSERT INTO "asks" VALUES(69,3,7,4.3781032562255859375e+00,'[["Aiming for 85 kg. Had numb fingers last spring, now gone", 108, 0.00022656602959614247], ["on to Dr Cazimar. Entry typed by Dr Elsivar. Both parents were treated", 229, 0.00022259802790358663], ["Entry typed by Dr Elsivar. Both parents were treated", 247, 0.00022113638988230377]]',1,0);
INSERT INTO "asks" VALUES(70,4,2,4.3889217376708984375e+00,'[["daily for years. First script for metformin issued. Was 87 kg a year back. Aiming for 85 kg. Had numb fingers last spring", 33, 0.00024216888414230198], ["Had numb fingers last spring", 126, 0.00024118286091834307], ["used gabapentin daily for years. First script for metformin issued. Was 87 kg a year back. Aiming for 85 kg. Had numb fingers last spring", 17, 0.00023955600045155734]]',1,1);
INSERT INTO "asks" VALUES(71,3,5,4.37853336334228515625e+00,'[["Aiming for 85 kg. Had numb fingers last spring, now gone. Denies", 108, 0.00022020158939994872], ["Aiming for 85", 108, 0.00021758592629339546], ["Aiming for 85 kg. Had numb fingers last spring, now gone", 108, 0.0002165607875213027]]',1,0);
INSERT INTO "asks" VALUES(72,1,1,NULL,'[]',1,0);
INSERT INTO "asks" VALUES(73,1,7,NULL,'[]',1,0);
INSERT INTO "asks" VALUES(75,1,5,NULL,'[]',1,0);
CREATE TABLE batches (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	role TEXT NOT NULL, 
	round INTEGER NOT NULL, 
	details JSON NOT NULL, 
	opened_at DOUBLE NOT NULL, 
	closed_at DOUBLE
);
INSERT INTO "batches" VALUES(1,'stored','test',1,'{"size": 8, "by_document": false}',1.79907757644562983512e+09,1.79907759970879411702e+09);
INSERT INTO "batches" VALUES(2,'stored','train',1,'{"strategy": "entropy", "seconds": 0.19387465199997678}',1.79907760116254329682e+09,1.79907762522078800196e+09);
INSERT INTO "batches" VALUES(3,'stored','train',2,'{"strategy": "entropy", "seconds": 0.221122003000346}',1.79907762701972889904e+09,1.79907765430735635753e+09);
INSERT INTO "batches" VALUES(4,'stored','train',3,'{"strategy": "entropy", "seconds": 0.12761272299940174}',1.79907765635810232163e+09,NULL);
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
INSERT INTO "contexts" VALUES(4,'stored','53afcbe80ecd08de043a0999','Seen in person. Amlodipine discontinued. Bisoprolol once caused facial swelling. Ramipril to carry on at the usual dose. Impression: kidney stones. Mother had glaucoma. Gout excluded. Trouble with blurred vision has settled. Asked about ankle swelling: none. Attends with shortness of breath. Now 91 kg in light clothing. Was 96 kg a year back. Husband is a postal worker. Earns a living as a night porter.');
INSERT INTO "contexts" VALUES(5,'stored','f8d4c845db36cea4be41b78d','Same-day visit. Picture fits migraine best. Older brother lives with asthma. Came out in hives after prednisolone. Will try metformin from tonight. Has used insulin glargine daily for years. No longer takes naproxen. Denies dizziness. Attends with numb fingers. Had shortness of breath last spring, now gone. Review in two days. Fit note covers six weeks. Has not felt right for three days.');
INSERT INTO "contexts" VALUES(6,'stored','737b6c26676a961841922da6','Telephone review. Review in six days. Signed off for three days. Picture fits type 2 diabetes best. Both parents were treated for rheumatoid arthritis. Scales read 75 kg this morning. Old chart shows 78 kg. Had poor sleep last spring, now gone. Denies blurred vision. Came out in hives after amoxicillin. First script for metformin issued. Withdrew sertraline as it did not help.');
INSERT INTO "contexts" VALUES(7,'stored','70ef1cf841415b13bc2f1b09','Routine review. Most likely this is atrial fibrillation. Reassured that it is not migraine. Will ask Dr Dunmarrow for a second opinion. Examined by Dr Brennowe. Booked in because of low back pain. Trouble with night sweats has settled. Asked about shortness of breath: none. Unwell for five days. To be seen again after 10 weeks. Signed off for three days. Told to come off warfarin.');
INSERT INTO "contexts" VALUES(8,'stored','ed350cd37bf7d8b19028c353','Routine review. Denies heartburn. Mainly troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script for naproxen issued. To stay home from the job for six days. It all began 10 weeks ago. Recall set for six weeks from now. Entry typed by Dr Fenwhistle. Sending on to Dr Alderquill.');
INSERT INTO "contexts" VALUES(9,'stored','d677bec8df57ef9da90b3219','Routine review. Work-up showed no sign of type 2 diabetes. Older brother lives with atrial fibrillation. Most likely this is gout. Dr Fenwhistle ran the consultation. Sending on to Dr Brennowe. Booked in because of low back pain. Fully over the bout of numb fingers. Asked about nausea: none. ECG requested. Chest X-ray far from what it should be. Nothing to see on the urine culture.');
INSERT INTO "contexts" VALUES(10,'stored','50eb1487d54c98aa548082cf','Routine review. Dr Brennowe ran the consultation. Care passes to Dr Dunmarrow. Asked about ankle swelling: none. Mainly troubled by a dry cough. Fully over the bout of nausea. Skin biopsy came back clear. Worrying changes on the ECG. Form given for chest X-ray. Now 81 kg in light clothing. Was 62 kg a year back. Remains on gabapentin as before. Insulin glargine once caused facial swelling.');
INSERT INTO "contexts" VALUES(11,'stored','486809389f1316875ee82263','Routine review. Withdrew furosemide as it did not help. Has used codeine daily for years. Booked in because of ankle swelling. Fully over the bout of poor sleep. No heartburn at any point. Hopes to reach 82 kg by summer. Now 93 kg in light clothing. Was 70 kg a year back. Care passes to Dr Alderquill. Dr Brennowe ran the consultation.');
INSERT INTO "contexts" VALUES(12,'stored','78f31031f5e3e705f32ea8e4','Routine review. Work-up showed no sign of glaucoma. Most likely this is type 2 diabetes. Older brother lives with psoriasis. No longer takes ramipril. Commenced on omeprazole today. Booked in because of numb fingers. Denies heartburn. Fit note covers 10 weeks. Review in five days. Lipid profile came back clear. Thyroid panel flagged as urgent. Married to a welder. Employed as a florist.');
INSERT INTO "contexts" VALUES(13,'stored','30c8a700dfe52f8f1ed6f810','Clinic note. Mother had heart failure. Picture fits atrial fibrillation best. Entry typed by Dr Brennowe. Will ask Dr Alderquill for a second opinion. Sertraline to carry on at the usual dose. Gabapentin once caused facial swelling. Commenced on prednisolone today. Booked in because of shortness of breath. Denies chest pain. Spirometry flagged as urgent. ECG unremarkable. Fit note covers six days.');
INSERT INTO "contexts" VALUES(14,'stored','334e9cab773bed968535dfa7','Clinic note. Has used gabapentin daily for years. First script for metformin issued. Was 87 kg a year back. Aiming for 85 kg. Had numb fingers last spring, now gone. Denies heartburn. Booked in because of ankle swelling. Sending on to Dr Cazimar. Entry typed by Dr Elsivar. Both parents were treated for migraine. Most likely this is asthma. To be seen again after six days.');
INSERT INTO "contexts" VALUES(15,'stored','9726ea090d269a94eaabf742','Routine review. To be seen again after three days. Fit note covers three weeks. Examined by Dr Alderquill. Sending on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from tonight. Came out in hives after ramipril. Has used prednisolone daily for years. Chest X-ray requested. Nothing to see on the thyroid panel. Urine culture far from what it should be.');
CREATE TABLE departed (
	campaign TEXT NOT NULL, 
	"key" BIGINT NOT NULL, 
	question_id INTEGER NOT NULL, 
	CONSTRAINT pk_departed PRIMARY KEY (campaign, "key")
);
CREATE TABLE doubts (
	question_id INTEGER NOT NULL, 
	basis TEXT NOT NULL, 
	doubt DOUBLE NOT NULL, 
	answer_start INTEGER NOT NULL, 
	answer_end INTEGER NOT NULL, 
	CONSTRAINT pk_doubts PRIMARY KEY (question_id), 
	CONSTRAINT fk_doubts_question_id FOREIGN KEY(question_id) REFERENCES questions (id) ON DELETE CASCADE
);
CREATE TABLE evaluations (
	round_id INTEGER NOT NULL, 
	identity TEXT NOT NULL, 
	version TEXT NOT NULL, 
	summary JSON NOT NULL, 
	resamples JSON NOT NULL, 
	predictions JSON NOT NULL, tally JSON, 
	CONSTRAINT pk_evaluations PRIMARY KEY (round_id, identity), 
	CONSTRAINT fk_evaluations_round_id FOREIGN KEY(round_id) REFERENCES rounds (id) ON DELETE CASCADE
);
INSERT INTO "evaluations" VALUES(1,'choice','','{}','[]','{"102547046385371451": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.0002667678927537054], "2492309455032858109": ["Asked about ankle swelling: none. Attends with shortness of breath. Now 91 kg in light clothing. Was 96 kg a year back. Husband", 0.0002188779617426917], "3491659110142354909": ["discontinued. Bisoprolol once caused facial swelling. Ramipril to carry on at the usual dose. Impression: kidney stones. Mother had glaucoma. Gout excluded. Trouble", 0.00025431026006117463], "5224626609457642559": ["discontinued. Bisoprolol once caused facial swelling. Ramipril to carry on at the usual dose. Impression: kidney stones. Mother had glaucoma. Gout excluded. Trouble", 0.0002200718445237726], "5346749480390161666": ["troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script", 0.0002489508769940585], "5919036582251701556": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.00026676684501580894], "6615541028269052996": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.0002667640510480851], "8483299134607451443": ["troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script", 0.0002489470934960991]}','{}');
INSERT INTO "evaluations" VALUES(1,'1dc80de15e5ffcb65281efc1','cc5e0e3e27e16ca65e5b1441','{"questions": 8.0, "em": 0.0, "em_low": 0.0, "em_high": 0.0, "f1": 3.5714285714285716, "f1_low": 0.0, "f1_high": 9.523809523809524, "coverage": 0.0}','[3.5714, 0.0, 6.3492, 3.5714, 3.1746, 7.1429, 7.1429, 4.0816, 6.3492, 3.5714, 0.0, 3.5714, 3.5714, 9.5238, 9.5238, 3.5714, 3.5714, 0.0, 3.5714, 3.1746, 7.1429, 3.5714, 3.5714, 3.1746, 0.0, 0.0, 7.1429, 7.1429, 4.0816, 3.1746, 0.0, 4.0816, 0.0, 3.5714, 0.0, 4.0816, 3.1746, 3.1746, 3.5714, 3.1746, 7.1429, 7.1429, 3.1746, 3.5714, 3.1746, 0.0, 6.3492, 0.0, 9.5238, 7.1429, 9.5238, 6.3492, 4.0816, 6.3492, 0.0, 3.1746, 0.0, 4.0816, 4.0816, 6.3492, 7.1429, 7.1429, 3.5714, 9.5238, 3.5714, 0.0, 0.0, 0.0, 3.1746, 3.5714, 3.1746, 3.1746, 3.5714, 3.1746, 0.0, 7.1429, 7.1429, 7.1429, 4.0816, 3.5714, 3.1746, 0.0, 0.0, 3.5714, 9.5238, 7.1429, 0.0, 6.3492, 3.1746, 4.0816, 6.3492, 3.1746, 6.3492, 7.1429, 0.0, 4.0816, 3.1746, 3.5714, 0.0, 4.0816, 9.5238, 4.0816, 6.3492, 3.5714, 0.0, 0.0, 3.1746, 0.0, 7.1429, 4.0816, 4.0816, 3.1746, 3.1746, 6.3492, 0.0, 0.0, 3.5714, 0.0, 3.5714, 3.5714, 7.1429, 4.0816, 7.1429, 9.5238, 0.0, 7.1429, 6.3492, 3.1746, 0.0, 3.5714, 9.5238, 7.1429, 3.1746, 0.0, 6.3492, 3.1746, 0.0, 3.5714, 0.0, 0.0, 7.1429, 3.1746, 9.5238, 7.1429, 9.5238, 9.5238, 3.1746, 7.1429, 6.3492, 0.0, 4.0816, 4.0816, 3.5714, 3.5714, 0.0, 3.1746, 6.3492, 0.0, 3.1746, 3.1746, 9.5238, 4.0816, 3.1746, 3.5714, 0.0, 0.0, 6.3492, 3.1746, 0.0, 4.0816, 3.5714, 3.1746, 0.0, 0.0, 6.3492, 4.0816, 4.0816, 3.5714, 3.5714, 0.0, 3.5714, 9.5238, 7.1429, 3.5714, 0.0, 3.1746, 4.0816, 6.3492, 3.5714, 0.0, 4.0816, 9.5238, 0.0, 4.0816, 6.3492, 4.0816, 3.5714, 4.0816, 0.0, 0.0]','{"5224626609457642559": ["discontinued. Bisoprolol once caused facial swelling. Ramipril to carry on at the usual dose. Impression: kidney stones. Mother had glaucoma. Gout excluded. Trouble", 0.0002200718445237726], "5919036582251701556": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.00026676684501580894], "5346749480390161666": ["troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script", 0.0002489508769940585], "3491659110142354909": ["discontinued. Bisoprolol once caused facial swelling. Ramipril to carry on at the usual dose. Impression: kidney stones. Mother had glaucoma. Gout excluded. Trouble", 0.00025431026006117463], "8483299134607451443": ["troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script", 0.0002489470934960991], "6615541028269052996": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.0002667640510480851], "2492309455032858109": ["Asked about ankle swelling: none. Attends with shortness of breath. Now 91 kg in light clothing. Was 96 kg a year back. Husband", 0.0002188779617426917], "102547046385371451": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.0002667678927537054]}','{"span": [[0, 8, 0]]}');
INSERT INTO "evaluations" VALUES(2,'choice','','{}','[]','{"102547046385371451": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.00026423585950396955], "2492309455032858109": ["Asked about ankle swelling: none. Attends with shortness of breath. Now 91 kg in light clothing. Was 96 kg a year back. Husband", 0.00022041253396309912], "3491659110142354909": ["discontinued. Bisoprolol once caused facial swelling. Ramipril to carry on at the usual dose. Impression: kidney stones. Mother had glaucoma. Gout excluded. Trouble", 0.00025514690787531435], "5224626609457642559": ["discontinued. Bisoprolol once caused facial swelling. Ramipril to carry on at the usual dose. Impression: kidney stones. Mother had glaucoma. Gout excluded. Trouble", 0.00021905169705860317], "5346749480390161666": ["troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script", 0.0002512408245820552], "5919036582251701556": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.0002642353647388518], "6615541028269052996": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.0002642315812408924], "8483299134607451443": ["troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script", 0.00025123744853772223]}','{}');
INSERT INTO "evaluations" VALUES(2,'1dc80de15e5ffcb65281efc1','cc5e0e3e27e16ca65e5b1441','{"questions": 8.0, "em": 0.0, "em_low": 0.0, "em_high": 0.0, "f1": 3.5714285714285716, "f1_low": 0.0, "f1_high": 9.523809523809524, "coverage": 0.0}','[3.5714, 0.0, 6.3492, 3.5714, 3.1746, 7.1429, 7.1429, 4.0816, 6.3492, 3.5714, 0.0, 3.5714, 3.5714, 9.5238, 9.5238, 3.5714, 3.5714, 0.0, 3.5714, 3.1746, 7.1429, 3.5714, 3.5714, 3.1746, 0.0, 0.0, 7.1429, 7.1429, 4.0816, 3.1746, 0.0, 4.0816, 0.0, 3.5714, 0.0, 4.0816, 3.1746, 3.1746, 3.5714, 3.1746, 7.1429, 7.1429, 3.1746, 3.5714, 3.1746, 0.0, 6.3492, 0.0, 9.5238, 7.1429, 9.5238, 6.3492, 4.0816, 6.3492, 0.0, 3.1746, 0.0, 4.0816, 4.0816, 6.3492, 7.1429, 7.1429, 3.5714, 9.5238, 3.5714, 0.0, 0.0, 0.0, 3.1746, 3.5714, 3.1746, 3.1746, 3.5714, 3.1746, 0.0, 7.1429, 7.1429, 7.1429, 4.0816, 3.5714, 3.1746, 0.0, 0.0, 3.5714, 9.5238, 7.1429, 0.0, 6.3492, 3.1746, 4.0816, 6.3492, 3.1746, 6.3492, 7.1429, 0.0, 4.0816, 3.1746, 3.5714, 0.0, 4.0816, 9.5238, 4.0816, 6.3492, 3.5714, 0.0, 0.0, 3.1746, 0.0, 7.1429, 4.0816, 4.0816, 3.1746, 3.1746, 6.3492, 0.0, 0.0, 3.5714, 0.0, 3.5714, 3.5714, 7.1429, 4.0816, 7.1429, 9.5238, 0.0, 7.1429, 6.3492, 3.1746, 0.0, 3.5714, 9.5238, 7.1429, 3.1746, 0.0, 6.3492, 3.1746, 0.0, 3.5714, 0.0, 0.0, 7.1429, 3.1746, 9.5238, 7.1429, 9.5238, 9.5238, 3.1746, 7.1429, 6.3492, 0.0, 4.0816, 4.0816, 3.5714, 3.5714, 0.0, 3.1746, 6.3492, 0.0, 3.1746, 3.1746, 9.5238, 4.0816, 3.1746, 3.5714, 0.0, 0.0, 6.3492, 3.1746, 0.0, 4.0816, 3.5714, 3.1746, 0.0, 0.0, 6.3492, 4.0816, 4.0816, 3.5714, 3.5714, 0.0, 3.5714, 9.5238, 7.1429, 3.5714, 0.0, 3.1746, 4.0816, 6.3492, 3.5714, 0.0, 4.0816, 9.5238, 0.0, 4.0816, 6.3492, 4.0816, 3.5714, 4.0816, 0.0, 0.0]','{"5224626609457642559": ["discontinued. Bisoprolol once caused facial swelling. Ramipril to carry on at the usual dose. Impression: kidney stones. Mother had glaucoma. Gout excluded. Trouble", 0.00021905169705860317], "5919036582251701556": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.0002642353647388518], "5346749480390161666": ["troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script", 0.0002512408245820552], "3491659110142354909": ["discontinued. Bisoprolol once caused facial swelling. Ramipril to carry on at the usual dose. Impression: kidney stones. Mother had glaucoma. Gout excluded. Trouble", 0.00025514690787531435], "8483299134607451443": ["troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script", 0.00025123744853772223], "6615541028269052996": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.0002642315812408924], "2492309455032858109": ["Asked about ankle swelling: none. Attends with shortness of breath. Now 91 kg in light clothing. Was 96 kg a year back. Husband", 0.00022041253396309912], "102547046385371451": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.00026423585950396955]}','{"span": [[0, 8, 0]]}');
INSERT INTO "evaluations" VALUES(3,'choice','','{}','[]','{"102547046385371451": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.0002526136231608689], "2492309455032858109": ["Asked about ankle swelling: none. Attends with shortness of breath. Now 91 kg in light clothing. Was 96 kg a year back. Husband", 0.00020781370403710753], "3491659110142354909": ["discontinued. Bisoprolol once caused facial swelling. Ramipril to carry on at the usual dose. Impression: kidney stones. Mother had glaucoma. Gout excluded. Trouble", 0.00023913579934742302], "5224626609457642559": ["discontinued. Bisoprolol once caused facial swelling. Ramipril to", 0.00020750515977852046], "5346749480390161666": ["troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script", 0.00024245148233603686], "5919036582251701556": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.0002526131283957511], "6615541028269052996": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.00025260928669013083], "8483299134607451443": ["troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script", 0.00024244823725894094]}','{}');
INSERT INTO "evaluations" VALUES(3,'1dc80de15e5ffcb65281efc1','cc5e0e3e27e16ca65e5b1441','{"questions": 8.0, "em": 0.0, "em_low": 0.0, "em_high": 0.0, "f1": 3.5714285714285716, "f1_low": 0.0, "f1_high": 9.523809523809524, "coverage": 0.0}','[3.5714, 0.0, 6.3492, 3.5714, 3.1746, 7.1429, 7.1429, 4.0816, 6.3492, 3.5714, 0.0, 3.5714, 3.5714, 9.5238, 9.5238, 3.5714, 3.5714, 0.0, 3.5714, 3.1746, 7.1429, 3.5714, 3.5714, 3.1746, 0.0, 0.0, 7.1429, 7.1429, 4.0816, 3.1746, 0.0, 4.0816, 0.0, 3.5714, 0.0, 4.0816, 3.1746, 3.1746, 3.5714, 3.1746, 7.1429, 7.1429, 3.1746, 3.5714, 3.1746, 0.0, 6.3492, 0.0, 9.5238, 7.1429, 9.5238, 6.3492, 4.0816, 6.3492, 0.0, 3.1746, 0.0, 4.0816, 4.0816, 6.3492, 7.1429, 7.1429, 3.5714, 9.5238, 3.5714, 0.0, 0.0, 0.0, 3.1746, 3.5714, 3.1746, 3.1746, 3.5714, 3.1746, 0.0, 7.1429, 7.1429, 7.1429, 4.0816, 3.5714, 3.1746, 0.0, 0.0, 3.5714, 9.5238, 7.1429, 0.0, 6.3492, 3.1746, 4.0816, 6.3492, 3.1746, 6.3492, 7.1429, 0.0, 4.0816, 3.1746, 3.5714, 0.0, 4.0816, 9.5238, 4.0816, 6.3492, 3.5714, 0.0, 0.0, 3.1746, 0.0, 7.1429, 4.0816, 4.0816, 3.1746, 3.1746, 6.3492, 0.0, 0.0, 3.5714, 0.0, 3.5714, 3.5714, 7.1429, 4.0816, 7.1429, 9.5238, 0.0, 7.1429, 6.3492, 3.1746, 0.0, 3.5714, 9.5238, 7.1429, 3.1746, 0.0, 6.3492, 3.1746, 0.0, 3.5714, 0.0, 0.0, 7.1429, 3.1746, 9.5238, 7.1429, 9.5238, 9.5238, 3.1746, 7.1429, 6.3492, 0.0, 4.0816, 4.0816, 3.5714, 3.5714, 0.0, 3.1746, 6.3492, 0.0, 3.1746, 3.1746, 9.5238, 4.0816, 3.1746, 3.5714, 0.0, 0.0, 6.3492, 3.1746, 0.0, 4.0816, 3.5714, 3.1746, 0.0, 0.0, 6.3492, 4.0816, 4.0816, 3.5714, 3.5714, 0.0, 3.5714, 9.5238, 7.1429, 3.5714, 0.0, 3.1746, 4.0816, 6.3492, 3.5714, 0.0, 4.0816, 9.5238, 0.0, 4.0816, 6.3492, 4.0816, 3.5714, 4.0816, 0.0, 0.0]','{"5224626609457642559": ["discontinued. Bisoprolol once caused facial swelling. Ramipril to", 0.00020750515977852046], "5919036582251701556": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.0002526131283957511], "5346749480390161666": ["troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script", 0.00024245148233603686], "3491659110142354909": ["discontinued. Bisoprolol once caused facial swelling. Ramipril to carry on at the usual dose. Impression: kidney stones. Mother had glaucoma. Gout excluded. Trouble", 0.00023913579934742302], "8483299134607451443": ["troubled by a dry cough. Trouble with shortness of breath has settled. Remains on amoxicillin as before. Withdrew warfarin as it did not help. First script", 0.00024244823725894094], "6615541028269052996": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.00025260928669013083], "2492309455032858109": ["Asked about ankle swelling: none. Attends with shortness of breath. Now 91 kg in light clothing. Was 96 kg a year back. Husband", 0.00020781370403710753], "102547046385371451": ["on to Dr Dunmarrow. No longer takes omeprazole. Will try codeine from", 0.0002526136231608689]}','{"span": [[0, 8, 0]]}');
CREATE TABLE facts (
	campaign TEXT NOT NULL, 
	name TEXT NOT NULL, 
	value JSON NOT NULL, 
	CONSTRAINT pk_facts PRIMARY KEY (campaign, name)
);
INSERT INTO "facts" VALUES('stored','uid','"3524f2e77d4640289a846fca93885381"');
INSERT INTO "facts" VALUES('stored','sets','{}');
INSERT INTO "facts" VALUES('stored','files','"00e33cd95bd9276a0b2a7df5"');
INSERT INTO "facts" VALUES('stored','pool_fingerprint','"faed57796fee74bfd07f4870"');
INSERT INTO "facts" VALUES('stored','left_out','{}');
INSERT INTO "facts" VALUES('stored','pool_at_start',76);
INSERT INTO "facts" VALUES('stored','split','"2123aed0b0c00c20d6686db8"');
INSERT INTO "facts" VALUES('stored','pool_passages',15);
INSERT INTO "facts" VALUES('stored','flow_run','"e62c5690-c7f9-4013-b910-b82277484bd5"');
INSERT INTO "facts" VALUES('stored','defaults','{"model": "deepset/roberta-base-squad2", "recipe": "adaptive", "refit": true}');
INSERT INTO "facts" VALUES('stored','checkpoints','{"start": true}');
INSERT INTO "facts" VALUES('stored','champion','{"round_id": 3, "scores": "fd5d9748cf81af394680a1a1", "previous": 2, "proposed": null, "pinned": false, "manual": false}');
INSERT INTO "facts" VALUES('stored','announced','{"spanloop.batch.ready": 1799077656.3581023, "spanloop.model.promoted": 1799077654.438962}');
CREATE TABLE forgotten (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	name_hash BIGINT NOT NULL, 
	"key" BIGINT NOT NULL
, trace JSON);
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
INSERT INTO "labels" VALUES(1,'stored',17,'first','file','answer','[["postal worker", 358]]','[]',NULL,0,NULL,NULL,1.79907758119964718821e+09);
INSERT INTO "labels" VALUES(2,'stored',18,'first','file','answer','[["91 kg", 297]]','[]',NULL,0,NULL,NULL,1.79907758120694661143e+09);
INSERT INTO "labels" VALUES(3,'stored',15,'first','file','answer','[["glaucoma", 159]]','[]',NULL,0,NULL,NULL,1.79907758120812368398e+09);
INSERT INTO "labels" VALUES(4,'stored',72,'first','file','answer','[["thyroid panel", 312]]','[]',NULL,0,NULL,NULL,1.7990775812132892608e+09);
INSERT INTO "labels" VALUES(5,'stored',75,'first','file','answer','[["Urine culture", 327]]','[]',NULL,0,NULL,NULL,1.79907758121440315246e+09);
INSERT INTO "labels" VALUES(6,'stored',73,'first','file','answer','[["Dr Dunmarrow", 121]]','[]',NULL,0,NULL,NULL,1.79907758121546673775e+09);
INSERT INTO "labels" VALUES(7,'stored',38,'first','file','answer','[["Dr Alderquill", 364]]','[]',NULL,0,NULL,NULL,1.79907758121650242807e+09);
INSERT INTO "labels" VALUES(8,'stored',35,'first','file','answer','[["naproxen", 201]]','[]',NULL,0,NULL,NULL,1.79907758122161889075e+09);
INSERT INTO "labels" VALUES(9,'stored',38,'second','file','answer','[["Dr Alderquill", 364]]','[]',NULL,0,NULL,NULL,1.79907758307970833773e+09);
INSERT INTO "labels" VALUES(10,'stored',35,'second','file','answer','[["naproxen", 201]]','[]',NULL,0,NULL,NULL,1.79907758308284807208e+09);
INSERT INTO "labels" VALUES(11,'stored',49,'first','file','answer','[["ankle swelling", 91]]','[]',NULL,0,NULL,NULL,1.79907760700037813185e+09);
INSERT INTO "labels" VALUES(12,'stored',45,'first','file','answer','[["Insulin glargine", 347]]','[]',NULL,0,NULL,NULL,1.79907760700333261487e+09);
INSERT INTO "labels" VALUES(13,'stored',48,'first','file','answer','[["Dr Brennowe", 16]]','[]',NULL,0,NULL,NULL,1.79907760700447916981e+09);
INSERT INTO "labels" VALUES(14,'stored',47,'first','file','answer','[["Skin biopsy", 176]]','[]',NULL,0,NULL,NULL,1.79907760700557804106e+09);
INSERT INTO "labels" VALUES(15,'stored',44,'first','file','answer','[["Chest X-ray", 308]]','[]',NULL,0,NULL,NULL,1.79907760700662469862e+09);
INSERT INTO "labels" VALUES(16,'stored',43,'first','file','answer','[["gout", 125]]','[]',NULL,0,NULL,NULL,1.79907760700765347481e+09);
INSERT INTO "labels" VALUES(17,'stored',41,'first','file','answer','[["nausea", 279]]','[]',NULL,0,NULL,NULL,1.79907760700868368146e+09);
INSERT INTO "labels" VALUES(18,'stored',39,'first','file','answer','[["type 2 diabetes", 42]]','[]',NULL,0,NULL,NULL,1.79907760700975227351e+09);
INSERT INTO "labels" VALUES(19,'stored',40,'first','file','answer','[["urine culture", 370]]','[]',NULL,0,NULL,NULL,1.79907760701076173785e+09);
INSERT INTO "labels" VALUES(20,'stored',42,'first','file','answer','[["atrial fibrillation", 84]]','[]',NULL,0,NULL,NULL,1.79907760701176476481e+09);
INSERT INTO "labels" VALUES(21,'stored',49,'second','file','answer','[["ankle swelling", 91]]','[]',NULL,0,NULL,NULL,1.79907760871958875654e+09);
INSERT INTO "labels" VALUES(22,'stored',42,'second','file','answer','[["atrial fibrillation", 84]]','[]',NULL,0,NULL,NULL,1.79907760872677087785e+09);
INSERT INTO "labels" VALUES(23,'stored',46,'first','file','answer','[["gabapentin", 325]]','[]',NULL,0,NULL,NULL,1.79907763256063199042e+09);
INSERT INTO "labels" VALUES(24,'stored',4,'first','file','answer','[["10 days", 299]]','[]',NULL,0,NULL,NULL,1.79907763256793141364e+09);
INSERT INTO "labels" VALUES(25,'stored',3,'first','file','answer','[["ankle swelling", 184]]','[]',NULL,0,NULL,NULL,1.79907763256908917424e+09);
INSERT INTO "labels" VALUES(26,'stored',1,'first','file','answer','[["low back pain", 127]]','[]',NULL,0,NULL,NULL,1.79907763257469367982e+09);
INSERT INTO "labels" VALUES(27,'stored',2,'first','file','answer','[["Dr Fenwhistle", 254]]','[]',NULL,0,NULL,NULL,1.79907763257585573196e+09);
INSERT INTO "labels" VALUES(28,'stored',71,'first','file','answer','[["Dr Cazimar", 235]]','[]',NULL,0,NULL,NULL,1.79907763257694959645e+09);
INSERT INTO "labels" VALUES(29,'stored',67,'first','file','answer','[["heartburn", 173]]','[]',NULL,0,NULL,NULL,1.79907763258214688307e+09);
INSERT INTO "labels" VALUES(30,'stored',69,'first','file','answer','[["asthma", 334]]','[]',NULL,0,NULL,NULL,1.7990776325832350254e+09);
INSERT INTO "labels" VALUES(31,'stored',66,'first','file','answer','[["numb fingers", 130]]','[]',NULL,0,NULL,NULL,1.7990776325842995644e+09);
INSERT INTO "labels" VALUES(32,'stored',8,'first','file','answer','[["gabapentin", 336]]','[]',NULL,0,NULL,NULL,1.79907763258939075467e+09);
INSERT INTO "labels" VALUES(33,'stored',3,'second','file','answer','[["ankle swelling", 184]]','[]',NULL,0,NULL,NULL,1.79907763476172447209e+09);
INSERT INTO "labels" VALUES(34,'stored',8,'second','file','answer','[["gabapentin", 336]]','[]',NULL,0,NULL,NULL,1.79907763476480150226e+09);
INSERT INTO "labels" VALUES(35,'stored',49,'second','review','answer','[]','[]',NULL,0,NULL,NULL,1.79907763738834810263e+09);
CREATE TABLE leases (
	question_id INTEGER NOT NULL, 
	annotator TEXT NOT NULL, 
	until DOUBLE NOT NULL, 
	CONSTRAINT pk_leases PRIMARY KEY (question_id, annotator), 
	CONSTRAINT fk_leases_question_id FOREIGN KEY(question_id) REFERENCES asks (question_id) ON DELETE CASCADE
);
CREATE TABLE machine_answers (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	assistant TEXT NOT NULL, 
	"key" BIGINT NOT NULL, 
	question_id INTEGER, 
	outcome TEXT NOT NULL, 
	answer_start INTEGER NOT NULL, 
	answer_end INTEGER NOT NULL, 
	cost DOUBLE NOT NULL, 
	at DOUBLE NOT NULL, 
	CONSTRAINT uq_machine_answers_campaign_assistant_key UNIQUE (campaign, assistant, "key")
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
INSERT INTO "prices" VALUES(1,'stored',1.79907754867433285718e+09,0.3,20.0,NULL,60.0);
CREATE TABLE questions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	name TEXT NOT NULL, 
	text TEXT NOT NULL, 
	context_id INTEGER NOT NULL, 
	version BIGINT NOT NULL, 
	"key" BIGINT NOT NULL, 
	passage BIGINT NOT NULL, 
	asked BOOLEAN NOT NULL, 
	held BOOLEAN NOT NULL, user_columns JSON, from_feedback BOOLEAN, document TEXT, 
	CONSTRAINT fk_questions_context_id FOREIGN KEY(context_id) REFERENCES contexts (id), 
	CONSTRAINT uq_questions_campaign_name UNIQUE (campaign, name)
);
INSERT INTO "questions" VALUES(1,'stored','note-0-0-0','Why did the patient come?',1,3124290853526266252,3624960801712618665,2646942842697194029,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(2,'stored','note-0-0-1','Which specialist takes over?',1,7125179959205803795,2395137938176432501,2646942842697194029,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(3,'stored','note-0-0-2','What complaint was never present?',1,5286259050369738790,4285481328786134943,2646942842697194029,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(4,'stored','note-0-0-3','How much time off work was given?',1,7043356352766634143,6930502217478721301,2646942842697194029,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(5,'stored','note-0-1-0','Which test was abnormal?',2,2983608871810138982,1138881954783248456,7192304505885316095,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(6,'stored','note-0-1-1','What was dropped from the treatment?',2,1227729091870418124,8200652640042645116,7192304505885316095,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(7,'stored','note-0-1-2','How long have the symptoms lasted?',2,8456773084666435867,1212206815035202246,7192304505885316095,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(8,'stored','note-0-1-3','What is the long-term medication?',2,1771554959409908949,2791425173319775779,7192304505885316095,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(9,'stored','note-0-1-4','What was added to the treatment?',2,2613814527001889967,4266555610428945074,7192304505885316095,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(10,'stored','note-0-2-0','What is the target weight?',3,3482033638153558111,4877022414917342393,13941303515026082,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(11,'stored','note-0-2-1','What was the previous weight?',3,3313897158464289999,1359550617927776372,13941303515026082,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(12,'stored','note-0-2-2','What is the patient allergic to?',3,3909724334334325974,2669460045824218037,13941303515026082,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(13,'stored','note-0-2-3','What prompted the visit?',3,6758340911633184236,7280632598979123927,13941303515026082,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(14,'stored','note-0-2-4','Who is the patient referred to?',3,6888330388835808088,6396947596797330193,13941303515026082,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(15,'stored','note-0-3-0','What runs in the family?',4,7413629627936250436,2492309455032858109,2238132963055909615,1,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(16,'stored','note-0-3-1','How heavy did the patient use to be?',4,5696942623342953452,8430204707325213188,2238132963055909615,0,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(17,'stored','note-0-3-2','What is the spouse''s occupation?',4,7559274347611801740,5224626609457642559,2238132963055909615,1,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(18,'stored','note-0-3-3','How heavy is the patient today?',4,2029693232944705422,3491659110142354909,2238132963055909615,1,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(19,'stored','note-0-3-4','Which symptom is absent?',4,1833026870401646848,3853700756573963105,2238132963055909615,0,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(20,'stored','note-0-3-5','What got better?',4,2953038346973154675,1701541008170846038,2238132963055909615,0,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(21,'stored','note-0-4-0','What got better?',5,4954877446917983176,8389968257049541153,3148696730088871065,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(22,'stored','note-0-4-1','Which symptom is absent?',5,7783420696069805795,148040270060807980,3148696730088871065,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(23,'stored','note-0-4-2','Which drug was stopped?',5,1565334284926516467,1221069873928301548,3148696730088871065,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(24,'stored','note-0-4-3','When is the follow-up?',5,8885791622238032966,8383464055780962216,3148696730088871065,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(25,'stored','note-0-5-0','How much time off work was given?',6,1047121874591053537,9176923440741246995,5116187344044055574,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(26,'stored','note-0-5-1','When is the next appointment?',6,7049180946267414124,1300907396361978197,5116187344044055574,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(27,'stored','note-0-5-2','Which symptom resolved?',6,7133891653663726661,8491746086903418126,5116187344044055574,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(28,'stored','note-0-5-3','How heavy is the patient today?',6,8959019607339166820,8696026288452375912,5116187344044055574,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(29,'stored','note-0-6-0','Who saw the patient?',7,6074601664864893421,6661410143381897174,4969535889197714300,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(30,'stored','note-0-6-1','What is the chief complaint?',7,6020081307873658871,2301808981277655437,4969535889197714300,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(31,'stored','note-0-6-2','What got better?',7,6677002857465671063,9211267263078199320,4969535889197714300,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(32,'stored','note-0-6-3','How long is the sick leave?',7,1308178561568146732,4142990129000174593,4969535889197714300,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(33,'stored','note-0-6-4','Which illness is off the table?',7,8152222361365426323,633720020207127554,4969535889197714300,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(34,'stored','note-0-7-0','How long is the sick leave?',8,8998665594504492620,9203555833265577726,5220336023317183490,0,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(35,'stored','note-0-7-1','Which drug was started?',8,3673063121276715658,8483299134607451443,5220336023317183490,1,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(36,'stored','note-0-7-2','How long have the symptoms lasted?',8,8059150923197669965,1731263029116382017,5220336023317183490,0,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(37,'stored','note-0-7-3','What is the long-term medication?',8,442645052085866801,656687962299398492,5220336023317183490,0,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(38,'stored','note-0-7-4','Which specialist takes over?',8,8852933685569568666,5346749480390161666,5220336023317183490,1,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(39,'stored','note-0-8-0','Which diagnosis was rejected?',9,708648609797388360,9189628967947808383,5052563083060239996,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(40,'stored','note-0-8-1','Which result was fine?',9,7382293675178080119,7738272995389951659,5052563083060239996,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(41,'stored','note-0-8-2','Which symptom is absent?',9,349984589202779795,2710964154154760562,5052563083060239996,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(42,'stored','note-0-8-3','Which illness did a relative have?',9,5623859894443510060,4810051390172980589,5052563083060239996,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(43,'stored','note-0-8-4','What is the diagnosis?',9,7244022921373117490,8531794435402842562,5052563083060239996,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(44,'stored','note-0-8-5','Which test was abnormal?',9,5971775662086122532,63902182043860714,5052563083060239996,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(45,'stored','note-0-9-0','What is the patient allergic to?',10,1000098482402548427,6498598436403696231,6965784532861707064,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(46,'stored','note-0-9-1','What is still being taken?',10,1940129089351619600,7328780238164792778,6965784532861707064,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(47,'stored','note-0-9-2','What investigation was reassuring?',10,6914802135772800276,2202647585317483533,6965784532861707064,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(48,'stored','note-0-9-3','Who saw the patient?',10,4778764940852180209,1647089719783913094,6965784532861707064,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(49,'stored','note-0-9-4','What complaint was never present?',10,7095688445135173361,9033149996562814052,6965784532861707064,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(50,'stored','note-0-10-0','Who saw the patient?',11,5086734116311403804,5544331024470966973,1350589622665647059,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(51,'stored','note-0-10-1','What was the previous weight?',11,2244050539103464749,2019191986124786181,1350589622665647059,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(52,'stored','note-0-10-2','Who is the patient referred to?',11,2315950211156969193,5931360192778845997,1350589622665647059,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(53,'stored','note-0-10-3','What does the patient not have?',11,8351156757358046593,3053306702988213056,1350589622665647059,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(54,'stored','note-0-10-4','What is the long-term medication?',11,6118105932062722492,9132019772015928991,1350589622665647059,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(55,'stored','note-0-11-0','What investigation was reassuring?',12,3399977068029477712,4640390645163257489,3213624252478735118,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(56,'stored','note-0-11-1','How long is the sick leave?',12,4629421079114370263,4773007308067293160,3213624252478735118,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(57,'stored','note-0-11-2','When is the next appointment?',12,8720261993275737190,1708759386607951935,3213624252478735118,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(58,'stored','note-0-11-3','What runs in the family?',12,8521036633042216505,9070873772528675691,3213624252478735118,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(59,'stored','note-0-11-4','Which result was bad?',12,2179607850906678897,6720754374772773527,3213624252478735118,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(60,'stored','note-0-12-0','What prompted the visit?',13,1032268604939044909,1729093572657757854,5459491498943247955,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(61,'stored','note-0-12-1','Which doctor was on duty?',13,4220060885017855114,456822061481689009,5459491498943247955,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(62,'stored','note-0-12-2','What investigation was reassuring?',13,5702173961593314494,1619427528527372246,5459491498943247955,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(63,'stored','note-0-12-3','What is the family history?',13,7843783141563446860,6913521377279494094,5459491498943247955,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(64,'stored','note-0-12-4','What does the clinician suspect?',13,3806194472632770634,1283406369685516814,5459491498943247955,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(65,'stored','note-0-12-5','Which specialist takes over?',13,8648873486849517845,5422888334747629399,5459491498943247955,0,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(66,'stored','note-0-13-0','What got better?',14,7222419327081445206,6481377374980459944,4945181493065135744,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(67,'stored','note-0-13-1','Which symptom is absent?',14,3461827476723453233,9040984893353790665,4945181493065135744,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(68,'stored','note-0-13-2','Which illness did a relative have?',14,3691217579803527041,6601951219436089791,4945181493065135744,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(69,'stored','note-0-13-3','What does the clinician suspect?',14,2717016684474273920,7530946543582731800,4945181493065135744,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(70,'stored','note-0-13-4','How heavy did the patient use to be?',14,4019982443159427653,7147639676071534932,4945181493065135744,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(71,'stored','note-0-13-5','Which specialist takes over?',14,1523484615464142249,1472212101699114497,4945181493065135744,1,0,NULL,0,NULL);
INSERT INTO "questions" VALUES(72,'stored','note-0-14-0','Which result was fine?',15,4545367267610567499,5919036582251701556,1373187304927244445,1,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(73,'stored','note-0-14-1','Which specialist takes over?',15,4796617250674998600,102547046385371451,1373187304927244445,1,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(74,'stored','note-0-14-2','What gave a bad reaction?',15,5426186314754706400,2252052042064497384,1373187304927244445,0,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(75,'stored','note-0-14-3','Which result was bad?',15,2965967453996276585,6615541028269052996,1373187304927244445,1,1,NULL,0,NULL);
INSERT INTO "questions" VALUES(76,'stored','note-0-14-4','Which doctor was on duty?',15,84831171935900540,3978852207036640155,1373187304927244445,0,1,NULL,0,NULL);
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
, spec JSON, role TEXT DEFAULT 'round' NOT NULL, of_round INTEGER, machine_labels JSON DEFAULT '[]' NOT NULL);
INSERT INTO "rounds" VALUES(1,'stored','ab15a65dc101098031df8acc',0,'{"name": "start", "retrain": "restart", "recipe": "adaptive", "seed": 0}','{"pool": "faed57796fee74bfd07f4870", "test": "cc5e0e3e27e16ca65e5b1441"}',0,'[]','b8e1dda3ac0aa3820ad2990b',NULL,1.799077599885923624e+09,'{"device": "cpu", "steps": null, "loss": null, "unfit": null, "learning_rate": null, "variants": null, "wrong_passages": null, "blend": null, "no_answer_odds": 100000, "tried": {"100000": 3.57, "100": 3.57, "10": 3.57, "1": 3.57, "0.1": 0.0, "0.01": 0.0}, "passed": null, "assisted": null, "assisted_gain": null, "teacher_f1": null}',2.49570382999081630259e-01,'Promoted: it is the first model.','{"checkpoint": "start", "revision": "5d523eb589709c0893d28147", "max_length": 384, "head_seed": 0, "seed": 3543633681, "recipe": {"epochs": 2, "learning_rate": 6.6e-05, "batch_size": 8, "min_steps": 0, "max_epochs": 8, "warm_up": 0.1, "final_rate": 0.5, "depth_ratio": 3.814697265625, "head_ratio": 8, "weight_decay": 0.01, "max_gradient_norm": 1, "average_every": 3, "windows_of_a_kind": 2, "answer_tokens": 30, "overlap_tokens": 128, "warm": false, "replayed_per_new": 2, "blends": [], "wrong_passage_share": 0, "no_answer_odds": [100000, 100, 10, 1, 0.1, 0.01], "hard_windows": true, "sieves": true}, "eda": null, "abstains": true, "parts": [], "assistant": null}','round',NULL,'[]');
INSERT INTO "rounds" VALUES(2,'stored','ab15a65dc101098031df8acc',1,'{"name": "start", "retrain": "restart", "recipe": "adaptive", "seed": 0}','{"pool": "faed57796fee74bfd07f4870", "test": "cc5e0e3e27e16ca65e5b1441"}',10,'[18, 19, 17, 20, 22, 16, 15, 12, 14, 13, 11, 21]','edaadcabf3fff1409d076314',NULL,1.79907762534586620336e+09,'{"device": "cpu", "steps": 8, "loss": 8.656879425048828, "unfit": 0, "learning_rate": 0.00022, "variants": 0, "wrong_passages": 0, "blend": 0.3, "no_answer_odds": null, "tried": {"0.6": 3.57, "1": 0.0, "0.3": 3.57}, "passed": null, "assisted": null, "assisted_gain": null, "teacher_f1": null}',8.37152178999531315639e-01,'Promoted: 0.0 F1 above round 0, the best so far.','{"checkpoint": "start", "revision": "5d523eb589709c0893d28147", "max_length": 384, "head_seed": 0, "seed": 862998512, "recipe": {"epochs": 2, "learning_rate": 0.00022, "batch_size": 4, "min_steps": 75, "max_epochs": 3, "warm_up": 0.1, "final_rate": 0.5, "depth_ratio": 3.814697265625, "head_ratio": 8, "weight_decay": 0.01, "max_gradient_norm": 1, "average_every": 3, "windows_of_a_kind": 2, "answer_tokens": 30, "overlap_tokens": 128, "warm": false, "replayed_per_new": 2, "blends": [1, 0.6, 0.3], "wrong_passage_share": 0.16666666666666666, "no_answer_odds": [], "hard_windows": true, "sieves": true}, "eda": null, "abstains": false, "parts": [], "assistant": null}','round',NULL,'[]');
INSERT INTO "rounds" VALUES(3,'stored','ab15a65dc101098031df8acc',2,'{"name": "start", "retrain": "restart", "recipe": "adaptive", "seed": 0}','{"pool": "faed57796fee74bfd07f4870", "test": "cc5e0e3e27e16ca65e5b1441"}',20,'[26, 27, 25, 33, 24, 32, 34, 18, 19, 17, 20, 22, 16, 15, 12, 23, 14, 13, 35, 31, 29, 30, 28]','856b3f0739aed62b97ea9eb5',NULL,1.79907765443896198271e+09,'{"device": "cpu", "steps": 15, "loss": 8.471465110778809, "unfit": 0, "learning_rate": 0.00022, "variants": 0, "wrong_passages": 0, "blend": 0.6, "no_answer_odds": null, "tried": {"0.6": 3.85, "1": 0.0, "0.3": 3.57}, "passed": null, "assisted": null, "assisted_gain": null, "teacher_f1": null}',1.03795307699965633219e+00,'Promoted: 0.0 F1 above round 1, the best so far.','{"checkpoint": "start", "revision": "5d523eb589709c0893d28147", "max_length": 384, "head_seed": 0, "seed": 1123823137, "recipe": {"epochs": 2, "learning_rate": 0.00022, "batch_size": 4, "min_steps": 75, "max_epochs": 3, "warm_up": 0.1, "final_rate": 0.5, "depth_ratio": 3.814697265625, "head_ratio": 8, "weight_decay": 0.01, "max_gradient_norm": 1, "average_every": 3, "windows_of_a_kind": 2, "answer_tokens": 30, "overlap_tokens": 128, "warm": false, "replayed_per_new": 2, "blends": [1, 0.6, 0.3], "wrong_passage_share": 0.16666666666666666, "no_answer_odds": [], "hard_windows": true, "sieves": true}, "eda": null, "abstains": false, "parts": [], "assistant": null}','round',NULL,'[]');
CREATE TABLE spanloop_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT spanloop_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "spanloop_version" VALUES('0004');
CREATE TABLE surplus (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	campaign TEXT NOT NULL, 
	question_id INTEGER NOT NULL, 
	annotator TEXT NOT NULL, 
	source TEXT NOT NULL, 
	answers JSON NOT NULL, 
	seconds DOUBLE, 
	suggested BOOLEAN NOT NULL, 
	token TEXT, 
	at DOUBLE NOT NULL, 
	CONSTRAINT fk_surplus_question_id FOREIGN KEY(question_id) REFERENCES questions (id) ON DELETE CASCADE
);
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
	aliases JSON NOT NULL, user_columns JSON, document TEXT, 
	CONSTRAINT fk_test_questions_context_id FOREIGN KEY(context_id) REFERENCES contexts (id)
);
CREATE INDEX ix_questions_campaign_asked_held_id_passage ON questions (campaign, asked, held, id, passage);
CREATE INDEX ix_questions_context_id ON questions (context_id);
CREATE INDEX ix_test_questions_context_id ON test_questions (context_id);
CREATE INDEX ix_asks_batch_id ON asks (batch_id);
CREATE INDEX ix_asks_needs ON asks (needs);
CREATE INDEX ix_labels_question_id ON labels (question_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('contexts',15);
INSERT INTO "sqlite_sequence" VALUES('questions',76);
INSERT INTO "sqlite_sequence" VALUES('prices',1);
INSERT INTO "sqlite_sequence" VALUES('batches',4);
INSERT INTO "sqlite_sequence" VALUES('labels',35);
INSERT INTO "sqlite_sequence" VALUES('rounds',3);
COMMIT;
