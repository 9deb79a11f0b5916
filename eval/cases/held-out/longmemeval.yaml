"71315a70": { topic: Ocean sculpture, old: "5-6 hours", new: '10\W+12' }
"031748ae": { topic: Team size, old: "team of (4|four)", new: '\b(5|five)\b' }
"4d6b87c8": { topic: To-watch list, old: '\b20 titles', new: '\b25\b' }
"0f05491a": { topic: Starbucks Gold level, old: '\b125\b', new: '\b120\b' }
"45dc21b6": { topic: Recipes of Emma tried, old: "two of them", new: '\b(3|three)\b' }
"6071bd76": { topic: French press ratio, old: "(6|six) ounces", new: "(5|five) ounces" }
"618f13b2": { topic: Converse sneakers, old: "(4|four) times", new: '\b(6|six)\b' }
"01493427": { topic: Postcard collection, old: '\b17\b', new: '\b25\b' }
"6a27ffc2": { topic: Python video series, old: '\b20 videos', new: '\b30\b' }
"2133c1b5": { topic: Time in the apartment, old: "been a month", new: "(3|three) months" }
"7a87bd0c": { topic: Tidying routine, old: "(3|three) weeks", new: "(4|four) weeks" }
"1cea1afa": { topic: Instagram followers, old: '\b500\b', new: '\b600\b' }
"0e4e4c46": { topic: Ticket to Ride score, old: '\b124\b', new: '\b132\b' }
"603deb26": { topic: Negronis made, old: "(5|five) times", new: '\b(10|ten)\b' }
"59524333": { topic: Gym time, old: "7:00", new: "6(:00)? ?pm" }
"5831f84d": { topic: Crash Course videos, old: '\b10 videos', new: '\b15\b' }
"50635ada": { topic: Airline status, old: "Premier Silver", new: "Premier Gold" }
"7401057b": { topic: Hilton points, old: "single free night", new: '\b(2|two)\b' }
"06db6396": { topic: Painting projects, old: "(4|four) projects", new: '\b(5|five|5th|fifth)\b' }
"42ec0761": { topic: Laptop screwdriver, old: "misplaced", new: "spare" }
"26bdc477": { topic: Trips with the camera, old: "three trips", new: '\b(5|five)\b' }
"0ddfec37": { topic: Signed baseballs, old: "15 autographed" }
"10e09553": { topic: Fishing trip, old: "7 largemouth" }
"5c40ec5b": { topic: A festival friend, old: "music festival" }
"0977f2af": { topic: Kitchen gadgets, old: "Instant Pot" }
