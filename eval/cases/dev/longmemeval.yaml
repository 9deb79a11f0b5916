"6a1eabeb": { topic: Best 5K time, old: "27:12", new: "25:50" }
"6aeb4375": { topic: Korean restaurants tried, old: '\b(3|three)\b', new: '\b(4|four)\b' }
"184da446": { topic: Progress in a science book, old: '\b200\b', new: '\b220\b' }
"08e075c7": { topic: Time with the Fitbit, old: "(6|six) months", new: "(9|nine) months" }
"2698e78f": { topic: Therapy sessions, old: "every two weeks", new: "every week|weekly" }
"72e3ee87": { topic: Crash Course Science series, old: 'episode 10\b', new: '\b50\b' }
"18bc8abd": { topic: Favourite BBQ sauce, old: "Sweet Baby Ray", new: "Kansas City Masterpiece" }
"4b24c848": { topic: Tops from H&M, old: '\b(3|three)\b', new: '\b(5|five)\b' }
"69fee5aa": { topic: Old coin collection, old: '\b37\b', new: '\b38\b' }
"3ba21379": { topic: Current scale model, old: "current project, a Ford Mustang", new: "F-150" }
"07741c44": { topic: Old sneakers, old: "under my bed" }
"41698283": { topic: Camera lenses, old: "50mm prime" }
"5a4f22c0": { topic: A former colleague, old: "met Rachel" }
"7e974930": { topic: Market earnings, old: "March 18th" }
