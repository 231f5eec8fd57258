# Rough, model-labelled hints for `placements.py`: by task and episode, the `objects` of a hints file (docs/real2sim.md).
# The pixels are in the first frames of RoboWM-Bench (Feng Jiang and co-authors, arXiv:2604.19092).
format: 1
tasks:
  pick_cube:
    0: {item: {model: cube, pixel: [610, 400], yaw: 0}}
    1: {item: {model: cube, pixel: [680, 390], yaw: 0}}
    2: {item: {model: cube, pixel: [740, 390], yaw: 0}}
    3: {item: {model: cube, pixel: [810, 390], yaw: 0}}
    4: {item: {model: cube, pixel: [870, 390], yaw: 0}}
    5: {item: {model: cube, pixel: [880, 430], yaw: 0}}
    6: {item: {model: cube, pixel: [820, 430], yaw: 0}}
    7: {item: {model: cube, pixel: [750, 430], yaw: 0}}
    8: {item: {model: cube, pixel: [680, 430], yaw: 0}}
    9: {item: {model: cube, pixel: [610, 430], yaw: 0}}
  pick_banana:
    0: {item: {model: banana, pixel: [640, 430], yaw: 0}}
    1: {item: {model: banana, pixel: [710, 420], yaw: 0}}
    2: {item: {model: banana, pixel: [780, 420], yaw: 0}}
    3: {item: {model: banana, pixel: [840, 410], yaw: 0}}
    4: {item: {model: banana, pixel: [910, 410], yaw: 0}}
    5: {item: {model: banana, pixel: [970, 410], yaw: 0}}
    6: {item: {model: banana, pixel: [920, 450], yaw: 0}}
    7: {item: {model: banana, pixel: [850, 450], yaw: 0}}
    8: {item: {model: banana, pixel: [780, 450], yaw: 0}}
    9: {item: {model: banana, pixel: [710, 450], yaw: 0}}
  push_button:
    0: {button: {model: button, pixel: [880, 460]}}
    1: {button: {model: button, pixel: [590, 460]}}
    2: {button: {model: button, pixel: [660, 460]}}
    3: {button: {model: button, pixel: [730, 460]}}
    4: {button: {model: button, pixel: [880, 460]}}
    5: {button: {model: button, pixel: [850, 380]}}
    6: {button: {model: button, pixel: [790, 380]}}
    7: {button: {model: button, pixel: [720, 380]}}
    8: {button: {model: button, pixel: [660, 380]}}
    9: {button: {model: button, pixel: [590, 390]}}
  put_on_plate:
    0:
      item: {model: banana, pixel: [700, 470], yaw: 0}
      plate: {model: plate, pixel: [440, 540]}
    1:
      item: {model: banana, pixel: [780, 450], yaw: 0}
      plate: {model: plate, pixel: [440, 520]}
    2:
      item: {model: banana, pixel: [840, 410], yaw: 0}
      plate: {model: plate, pixel: [440, 520]}
    3:
      item: {model: banana, pixel: [780, 420], yaw: 0}
      plate: {model: plate, pixel: [440, 520]}
    4:
      item: {model: banana, pixel: [710, 410], yaw: 0}
      plate: {model: plate, pixel: [440, 520]}
    5:
      item: {model: banana, pixel: [840, 410], yaw: 0}
      plate: {model: plate, pixel: [520, 520]}
    6:
      item: {model: banana, pixel: [840, 410], yaw: 0}
      plate: {model: plate, pixel: [600, 520]}
    7:
      item: {model: banana, pixel: [840, 410], yaw: 0}
      plate: {model: plate, pixel: [600, 470]}
    8:
      item: {model: banana, pixel: [840, 410], yaw: 0}
      plate: {model: plate, pixel: [600, 440]}
    9:
      item: {model: banana, pixel: [840, 410], yaw: 0}
      plate: {model: plate, pixel: [530, 440]}
  stack_cups:
    0:
      item: {model: paper_cup, pixel: [510, 380]}
      target: {model: paper_cup, pixel: [880, 380]}
    1:
      item: {model: paper_cup, pixel: [500, 470]}
      target: {model: paper_cup, pixel: [880, 380]}
    2:
      item: {model: paper_cup, pixel: [660, 460]}
      target: {model: paper_cup, pixel: [880, 380]}
    3:
      item: {model: paper_cup, pixel: [580, 380]}
      target: {model: paper_cup, pixel: [750, 470]}
    4:
      item: {model: paper_cup, pixel: [660, 380]}
      target: {model: paper_cup, pixel: [880, 380]}
    5:
      item: {model: paper_cup, pixel: [660, 310]}
      target: {model: paper_cup, pixel: [880, 380]}
    6:
      item: {model: paper_cup, pixel: [580, 420]}
      target: {model: paper_cup, pixel: [810, 380]}
    7:
      item: {model: paper_cup, pixel: [580, 420]}
      target: {model: paper_cup, pixel: [910, 460]}
    8:
      item: {model: paper_cup, pixel: [580, 420]}
      target: {model: paper_cup, pixel: [1010, 510]}
    9:
      item: {model: paper_cup, pixel: [580, 420]}
      target: {model: paper_cup, pixel: [940, 340]}
  put_in_box:
    0:
      item: {model: stapler, pixel: [480, 480], yaw: 0}
      box: {model: carton, pixel: [1040, 450], yaw: 0}
    1:
      item: {model: stapler, pixel: [620, 470], yaw: 0}
      box: {model: carton, pixel: [1040, 450], yaw: 0}
    2:
      item: {model: stapler, pixel: [760, 470], yaw: 0}
      box: {model: carton, pixel: [1050, 450], yaw: 0}
    3:
      item: {model: stapler, pixel: [750, 390], yaw: 0}
      box: {model: carton, pixel: [1040, 450], yaw: 0}
    4:
      item: {model: stapler, pixel: [620, 390], yaw: 0}
      box: {model: carton, pixel: [1040, 450], yaw: 0}
    5:
      item: {model: stapler, pixel: [560, 430], yaw: 0}
      box: {model: carton, pixel: [1050, 450], yaw: 0}
    6:
      item: {model: stapler, pixel: [560, 430], yaw: 0}
      box: {model: carton, pixel: [890, 450], yaw: 0}
    7:
      item: {model: stapler, pixel: [550, 430], yaw: 0}
      box: {model: carton, pixel: [860, 370], yaw: 0}
    8:
      item: {model: stapler, pixel: [560, 430], yaw: 0}
      box: {model: carton, pixel: [1000, 370], yaw: 0}
    9:
      item: {model: stapler, pixel: [560, 430], yaw: 0}
      box: {model: carton, pixel: [990, 500], yaw: 0}
  pour_water:
    0:
      item: {model: plastic_cup, pixel: [740, 430]}
      target: {model: brown_cup, pixel: [990, 400]}
    1:
      item: {model: plastic_cup, pixel: [740, 430]}
      target: {model: brown_cup, pixel: [1060, 400]}
    2:
      item: {model: plastic_cup, pixel: [740, 430]}
      target: {model: brown_cup, pixel: [1020, 320]}
    3:
      item: {model: plastic_cup, pixel: [740, 430]}
      target: {model: brown_cup, pixel: [880, 320]}
    4:
      item: {model: plastic_cup, pixel: [740, 430]}
      target: {model: brown_cup, pixel: [910, 400]}
    5:
      item: {model: plastic_cup, pixel: [660, 360]}
      target: {model: brown_cup, pixel: [890, 360]}
    6:
      item: {model: plastic_cup, pixel: [660, 480]}
      target: {model: brown_cup, pixel: [890, 360]}
    7:
      item: {model: plastic_cup, points: [{at: [0, 0, 0.0725], pixel: [506, 458]}], within: 2}
      target: {model: brown_cup, pixel: [890, 360]}
    8:
      item: {model: plastic_cup, pixel: [750, 530]}
      target: {model: brown_cup, pixel: [890, 360]}
    9:
      item: {model: plastic_cup, pixel: [660, 330]}
      target: {model: brown_cup, pixel: [890, 360]}
    10:
      item: {model: paper_cup, pixel: [730, 410]}
      target: {model: brown_cup, pixel: [1050, 400]}
  open_drawer:
    0:
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [738, 167]}
          - {corner: -x-y+z, pixel: [779, 424]}
          - {corner: -x-y-z, pixel: [763, 569]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [706, 186]}, {corner: -x-y+z, pixel: [733, 428]}]
    1:
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [738, 167]}
          - {corner: -x-y+z, pixel: [779, 424]}
          - {corner: -x-y-z, pixel: [763, 569]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [710, 188]}, {corner: -x-y+z, pixel: [738, 428]}]
    2:
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [738, 167]}
          - {corner: -x-y+z, pixel: [779, 424]}
          - {corner: -x-y-z, pixel: [763, 569]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [710, 188]}, {corner: -x-y+z, pixel: [738, 428]}]
    3:
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [738, 167]}
          - {corner: -x-y+z, pixel: [779, 424]}
          - {corner: -x-y-z, pixel: [763, 569]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [710, 188]}, {corner: -x-y+z, pixel: [738, 428]}]
    4:
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [738, 167]}
          - {corner: -x-y+z, pixel: [779, 424]}
          - {corner: -x-y-z, pixel: [763, 569]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [710, 188]}, {corner: -x-y+z, pixel: [738, 428]}]
    5:
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [747, 213]}
          - {corner: -x-y+z, pixel: [799, 536]}
          - {corner: -x-y-z, pixel: [780, 672]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [713, 235]}, {corner: -x-y+z, pixel: [740, 527]}]
    6:
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [747, 213]}
          - {corner: -x-y+z, pixel: [799, 536]}
          - {corner: -x-y-z, pixel: [780, 672]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [703, 239]}, {corner: -x-y+z, pixel: [724, 529]}]
    7:
      cabinet:
        model: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [764, 287]}, {at: [-0.202, -0.125, 0.1425], pixel: [834, 712]}]
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [732, 315]}, {corner: -x-y+z, pixel: [783, 712]}]
    8:
      cabinet:
        model: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [611, 243]}, {corner: -x-y+z, pixel: [604, 594]}]
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [579, 270]}, {corner: -x-y+z, pixel: [557, 590]}]
    9:
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [680, 183]}
          - {corner: -x-y+z, pixel: [702, 463]}
          - {corner: -x-y-z, pixel: [700, 598]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [652, 203]}, {corner: -x-y+z, pixel: [654, 452]}]
  put_in_drawer:
    0:
      item: {model: banana, pixel: [370, 420], yaw: 0}
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [689, 180]}
          - {corner: -x-y+z, pixel: [706, 456]}
          - {corner: -x-y-z, pixel: [705, 596]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [455, 215]}, {corner: -x-y+z, pixel: [366, 468]}]
    1:
      item: {model: banana, pixel: [380, 420], yaw: 0}
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [838, 190]}
          - {corner: -x-y+z, pixel: [936, 482]}
          - {corner: -x-y-z, pixel: [888, 620]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [579, 228]}, {corner: -x-y+z, pixel: [550, 496]}]
    2:
      item: {model: banana, pixel: [360, 490], yaw: 0}
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [840, 190]}
          - {corner: -x-y+z, pixel: [940, 482]}
          - {corner: -x-y-z, pixel: [885, 620]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [577, 232]}, {corner: -x-y+z, pixel: [554, 501]}]
    3:
      item: {model: banana, pixel: [500, 490], yaw: 0}
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [840, 190]}
          - {corner: -x-y+z, pixel: [940, 482]}
          - {corner: -x-y-z, pixel: [885, 620]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [577, 232]}, {corner: -x-y+z, pixel: [554, 501]}]
    4:
      item: {model: banana, pixel: [520, 420], yaw: 0}
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [838, 190]}
          - {corner: -x-y+z, pixel: [936, 482]}
          - {corner: -x-y-z, pixel: [888, 620]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [579, 228]}, {corner: -x-y+z, pixel: [550, 496]}]
    5:
      item: {model: banana, pixel: [450, 420], yaw: 0}
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [837, 190]}
          - {corner: -x-y+z, pixel: [934, 484]}
          - {corner: -x-y-z, pixel: [889, 625]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [713, 216]}, {corner: -x-y+z, pixel: [742, 483]}]
    6:
      item: {model: banana, pixel: [440, 490], yaw: 0}
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [837, 190]}
          - {corner: -x-y+z, pixel: [934, 484]}
          - {corner: -x-y-z, pixel: [889, 625]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [713, 216]}, {corner: -x-y+z, pixel: [742, 483]}]
    7:
      item: {model: banana, pixel: [580, 410], yaw: 0}
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [837, 190]}
          - {corner: -x-y+z, pixel: [934, 484]}
          - {corner: -x-y-z, pixel: [889, 625]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [713, 216]}, {corner: -x-y+z, pixel: [742, 483]}]
    8:
      item: {model: banana, pixel: [570, 490], yaw: 0}
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [837, 190]}
          - {corner: -x-y+z, pixel: [934, 484]}
          - {corner: -x-y-z, pixel: [889, 625]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [713, 216]}, {corner: -x-y+z, pixel: [742, 483]}]
    9:
      item: {model: banana, pixel: [570, 450], yaw: 0}
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [837, 190]}
          - {corner: -x-y+z, pixel: [934, 484]}
          - {corner: -x-y-z, pixel: [889, 625]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [713, 216]}, {corner: -x-y+z, pixel: [742, 483]}]
    10:
      item: {model: stapler, pixel: [280, 440], yaw: 0}
      cabinet:
        model: cabinet
        within: 2
        points:
          - {corner: -x+y+z, pixel: [715, 193]}
          - {corner: -x-y+z, pixel: [751, 480]}
          - {corner: -x-y-z, pixel: [740, 619]}
      drawer:
        model: drawer
        slides_in: cabinet
        within: 2
        points: [{corner: -x+y+z, pixel: [550, 222]}, {corner: -x-y+z, pixel: [516, 485]}]
  fold_towel:
    0:
      towel:
        model: towel
        points:
          - {corner: -x+y+z, pixel: [490, 330]}
          - {corner: +x+y+z, pixel: [885, 325]}
          - {corner: -x-y+z, pixel: [455, 545]}
          - {corner: +x-y+z, pixel: [960, 545]}
    1:
      towel:
        model: towel
        points:
          - {corner: -x+y+z, pixel: [470, 365]}
          - {corner: +x+y+z, pixel: [890, 355]}
          - {corner: -x-y+z, pixel: [430, 600]}
          - {corner: +x-y+z, pixel: [985, 605]}
    2:
      towel:
        model: towel
        points:
          - {corner: -x+y+z, pixel: [455, 400]}
          - {corner: +x+y+z, pixel: [910, 390]}
          - {corner: -x-y+z, pixel: [415, 655]}
          - {corner: +x-y+z, pixel: [1000, 670]}
    3: {towel: {model: towel, points: [{corner: -x+y+z, pixel: [465, 435]}, {corner: +x+y+z, pixel: [910, 425]}]}}
    4: {towel: {model: towel, points: [{corner: -x+y+z, pixel: [530, 435]}, {corner: +x+y+z, pixel: [975, 425]}]}}
    5: {towel: {model: towel, points: [{corner: -x+y+z, pixel: [585, 430]}, {corner: +x+y+z, pixel: [1040, 415]}]}}
    6:
      towel:
        model: towel
        points:
          - {corner: -x+y+z, pixel: [595, 395]}
          - {corner: +x+y+z, pixel: [1035, 380]}
          - {corner: -x-y+z, pixel: [590, 650]}
          - {corner: +x-y+z, pixel: [1170, 655]}
    7:
      towel:
        model: towel
        points:
          - {corner: -x+y+z, pixel: [600, 360]}
          - {corner: +x+y+z, pixel: [1030, 350]}
          - {corner: -x-y+z, pixel: [590, 590]}
          - {corner: +x-y+z, pixel: [1150, 595]}
    8:
      towel:
        model: towel
        points:
          - {corner: -x+y+z, pixel: [540, 330]}
          - {corner: +x+y+z, pixel: [940, 320]}
          - {corner: -x-y+z, pixel: [525, 545]}
          - {corner: +x-y+z, pixel: [1040, 545]}
    9:
      towel:
        model: towel
        points:
          - {corner: -x+y+z, pixel: [490, 330]}
          - {corner: +x+y+z, pixel: [885, 325]}
          - {corner: -x-y+z, pixel: [455, 545]}
          - {corner: +x-y+z, pixel: [960, 545]}
    10:
      towel:
        model: towel
        points:
          - {corner: -x+y+z, pixel: [525, 650]}
          - {corner: -x-y+z, pixel: [865, 635]}
          - {at: [0.16, 0.1085, 0], pixel: [552, 300]}
          - {at: [0.16, -0.1085, 0], pixel: [792, 295]}
    11: {towel: {model: towel, points: [{corner: -x+y+z, pixel: [470, 480]}, {corner: +x+y+z, pixel: [955, 460]}]}}
  cook:
    4:
      spatula:
        model: spatula
        within: 2
        points:
          - {at: [0, 0, 0.009], pixel: [371, 576]}
          - {at: [0.08, 0, 0.009], pixel: [398, 478]}
          - {at: [0.14, 0, 0.009], pixel: [414, 418]}
      pan:
        model: pan
        within: 2
        points: [{at: [0, 0, 0.004], pixel: [900, 635]}, {at: [0.14, 0, 0.03], pixel: [855, 430]}]
  lift_box:
    2: {box: {model: tray, pixel: [580, 500], yaw: 0}}
