//! What each map holds. Lengths are in elmos, with x growing east and z south.

use super::MAP_NAMES;

pub const LAYOUTS: [Layout; 6] = [DUEL, HILLS, COAST, DOWNS, BUTTES, LAKE];

/// The north-west player's half of a square map.
pub struct Layout {
    pub name: &'static str,
    pub description: &'static str,
    /// Side of the map; the engine needs a multiple of 1024.
    pub size: u32,
    /// Side of the square start box in the corner.
    pub start_box: u32,
    start: Point,
    /// Coordinates are 8 past a multiple of 16, where an extractor snaps to.
    spots: &'static [Point],
    pub landforms: &'static [Landform],
    /// Sunk into the plain, each by its height.
    pub seas: &'static [Landform],
    pub vents: &'static [Point],
}

impl Layout {
    pub fn file_stem(&self) -> String {
        self.name.to_lowercase().replace(' ', "_")
    }

    /// Both start points, north-west first.
    pub fn starts(&self) -> [Point; 2] {
        self.with_twin(self.start)
    }

    /// Every metal spot of the map, each followed by its twin.
    pub fn spots(&self) -> impl Iterator<Item = Point> {
        self.spots.iter().flat_map(|&spot| self.with_twin(spot))
    }

    /// A point and its counterpart in the other half.
    pub fn with_twin(&self, point: Point) -> [Point; 2] {
        [point, at(self.size - point.x, self.size - point.z)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub x: u32,
    pub z: u32,
}

pub const fn at(x: u32, z: u32) -> Point {
    Point { x, z }
}

/// Raised ground along a line segment. Where landforms overlap, the higher one wins.
pub struct Landform {
    pub ends: [Point; 2],
    /// Height above the plain at each end.
    pub heights: [f32; 2],
    /// Distance from the segment that keeps the full height.
    pub top: f32,
    /// Further distance over which the ground falls to the plain.
    pub flank: f32,
}

/// Bots climb up to 54 degrees, so a drop of 100 or more over this distance stops them.
const CLIFF_FLANK: f32 = 48.0;

const fn hill(centre: Point, height: f32, radius: f32) -> Landform {
    Landform { ends: [centre; 2], heights: [height; 2], top: 0.0, flank: radius }
}

const fn mesa(from: Point, to: Point, height: f32, top: f32) -> Landform {
    Landform { ends: [from, to], heights: [height; 2], top, flank: CLIFF_FLANK }
}

const fn ramp(head: Point, foot: Point, height: f32) -> Landform {
    Landform { ends: [head, foot], heights: [height, 0.0], top: 130.0, flank: CLIFF_FLANK }
}

const DUEL: Layout = Layout {
    name: MAP_NAMES[0],
    description: "Open, gently rolling ground for two players",
    size: 4096,
    start_box: 1024,
    start: at(680, 680),
    spots: &[
        // The base.
        at(424, 712),
        at(712, 424),
        at(440, 440),
        // Along the north edge.
        at(1512, 376),
        at(1736, 616),
        at(2568, 424),
        at(3160, 328),
        // Along the west edge.
        at(376, 1512),
        at(616, 1736),
        at(520, 2664),
        // Towards the centre.
        at(1368, 1320),
        at(2264, 1208),
        at(1320, 2168),
    ],
    landforms: &[
        hill(at(2568, 424), 45.0, 640.0),
        hill(at(520, 2664), 45.0, 640.0),
        hill(at(2048, 2048), 35.0, 760.0),
        hill(at(2950, 1250), 25.0, 480.0),
    ],
    seas: &[],
    vents: &[],
};

const HILLS: Layout = Layout {
    name: MAP_NAMES[1],
    description: "Hills, two plateaus and a ridge with three passes, for two players",
    size: 5120,
    start_box: 1280,
    start: at(776, 776),
    spots: &[
        // The base.
        at(520, 808),
        at(808, 520),
        at(536, 536),
        // Along the north edge, two of them on the plateau.
        at(1560, 376),
        at(1768, 632),
        at(2840, 568),
        at(3160, 696),
        at(4024, 408),
        // Along the west edge, one of them on the hilltop.
        at(376, 1608),
        at(616, 1832),
        at(808, 2840),
        at(392, 3704),
        at(888, 3688),
        // Towards the centre pass.
        at(1528, 1480),
        at(1672, 2664),
        at(2232, 2200),
    ],
    landforms: &[
        // The ridge between the halves: with its twin it leaves three passes.
        mesa(at(2860, 2260), at(3640, 1480), 170.0, 70.0),
        mesa(at(4120, 1000), at(5120, 0), 170.0, 70.0),
        // The plateau, with one ramp facing home and one facing the side pass.
        mesa(at(2850, 620), at(3150, 620), 120.0, 330.0),
        ramp(at(2540, 620), at(2080, 620), 120.0),
        ramp(at(3000, 930), at(3000, 1390), 120.0),
        // Outcrops that split the way to the base into lanes.
        mesa(at(2050, 1330), at(2300, 1560), 140.0, 60.0),
        mesa(at(1200, 1950), at(1480, 2120), 140.0, 60.0),
        hill(at(808, 2840), 110.0, 720.0),
        hill(at(1500, 3150), 50.0, 380.0),
        hill(at(2560, 2560), 45.0, 520.0),
    ],
    seas: &[],
    vents: &[],
};

const COAST: Layout = Layout {
    name: MAP_NAMES[2],
    description: "A sea between the bases, a way round each side of it, and two sheer tablelands, for two players",
    size: 4096,
    start_box: 1024,
    start: at(600, 600),
    spots: &[
        // The base.
        at(344, 632),
        at(632, 344),
        at(360, 360),
        // Along the north edge, and round the sea.
        at(1512, 296),
        at(2088, 552),
        at(2616, 1048),
        at(3112, 1432),
        // Along the west edge.
        at(296, 1512),
        at(552, 2088),
    ],
    landforms: &[mesa(at(3450, 500), at(3600, 650), 150.0, 330.0)],
    seas: &[Landform { ends: [at(1560, 1560), at(2048, 2048)], heights: [160.0; 2], top: 220.0, flank: 620.0 }],
    vents: &[at(1112, 408)],
};

const DOWNS: Layout = Layout {
    name: MAP_NAMES[3],
    description: "Open ground with long, low ridges, for two players",
    size: 4096,
    start_box: 1024,
    start: at(712, 648),
    spots: &[
        // The base.
        at(456, 680),
        at(744, 392),
        at(472, 408),
        // Along the north edge.
        at(1576, 312),
        at(1688, 584),
        at(2728, 552),
        at(3320, 408),
        // Along the west edge.
        at(328, 1608),
        at(584, 1704),
        at(392, 2840),
        // Towards the centre.
        at(1272, 1416),
        at(2344, 1304),
        at(1208, 2280),
    ],
    landforms: &[
        Landform { ends: [at(2200, 900), at(3100, 900)], heights: [50.0, 30.0], top: 40.0, flank: 520.0 },
        Landform { ends: [at(900, 2000), at(900, 2900)], heights: [30.0, 55.0], top: 40.0, flank: 520.0 },
    ],
    seas: &[],
    vents: &[],
};

/// No training variant has this map or the next.
const BUTTES: Layout = Layout {
    name: MAP_NAMES[4],
    description: "A plain with sheer pillars of rock, for two players",
    size: 4096,
    start_box: 1024,
    start: at(648, 712),
    spots: &[
        // The base.
        at(392, 744),
        at(680, 456),
        at(408, 472),
        // Along the north edge.
        at(1480, 440),
        at(1768, 504),
        at(2616, 312),
        // Along the west edge.
        at(440, 1480),
        at(504, 1768),
        at(312, 2552),
        at(616, 3128),
        // Towards the centre.
        at(1432, 1256),
        at(2168, 1368),
        at(1336, 2312),
    ],
    landforms: &[
        mesa(at(1950, 1080), at(1950, 1080), 130.0, 12.0),
        mesa(at(1090, 1990), at(1090, 1990), 130.0, 12.0),
        mesa(at(2560, 1760), at(2560, 1760), 130.0, 12.0),
        mesa(at(3700, 150), at(3950, 400), 150.0, 12.0),
        hill(at(616, 3128), 40.0, 600.0),
    ],
    seas: &[],
    vents: &[],
};

const LAKE: Layout = Layout {
    name: MAP_NAMES[5],
    description: "A long lake between the bases, with open ground on both sides of it, for two players",
    size: 4096,
    start_box: 1024,
    start: at(600, 600),
    spots: &[
        // The base.
        at(328, 616),
        at(616, 328),
        at(344, 344),
        // Along the north edge.
        at(1608, 344),
        at(2408, 408),
        at(3208, 904),
        // Along the west edge.
        at(344, 1608),
        at(472, 2312),
        at(312, 3304),
    ],
    landforms: &[hill(at(3300, 700), 50.0, 650.0)],
    seas: &[Landform { ends: [at(1540, 1540), at(2048, 2048)], heights: [150.0; 2], top: 270.0, flank: 548.0 }],
    vents: &[],
};
