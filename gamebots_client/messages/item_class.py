"""This module declares the message that describes a class of item."""

from gamebots_client.wire import Message, Ref


class ItemClass(Message, tag="ITC", frozen=True):
    """`ITC` describes a class of item by the defaults in the game's scripts.

    Which fields are given depends on `item_category`, and the others are None. The fields that start with `pri_`
    describe a weapon's primary fire mode, and those with `sec_` its alternate one. Ammunition has the `pri_` fields
    about ammunition and damage.

    Attributes:
        inventory_type: The class of the carried object, such as `XWeapons.FlakCannon`. It is empty for an item that is
            used up at once.
        pickup_type: The class of the pickup, such as `XWeapons.FlakCannonPickup`.
        item_category: The kind of item, such as `Weapon`, `Ammo`, `Health` or `Adrenaline`.
        melee: Whether the weapon is meant for close combat.
        sniping: Whether the weapon is meant for long range.
        uses_alt_ammo: Whether the alternate fire mode has ammunition of its own.
        pri_fire_mode_type: The class of the primary mode.
        pri_splash_damage: Whether the primary mode damages an area around its hit.
        pri_splash_jump: Whether the blast of the primary mode can boost a jump.
        pri_recom_splash_damage: Whether the game's own bots are advised to aim the primary mode for its blast.
        pri_tossed: Whether the projectile of the primary mode flies in an arc.
        pri_lead_target: Whether the primary mode should be aimed ahead of a moving target.
        pri_instant_hit: Whether the primary mode hits at once, with no projectile.
        pri_fire_on_release: Whether the primary mode charges while the trigger is held, and fires on its release.
        pri_wait_for_release: Whether the trigger must be released before the primary mode fires again.
        pri_mode_exclusive: Whether the primary mode keeps the other from firing at the same time.
        pri_fire_rate: The game seconds between two shots of the primary mode.
        pri_bot_refire_rate: The probability that one of the game's own bots keeps firing the primary mode after a shot.
        pri_ammo_per_fire: The rounds that one shot of the primary mode uses.
        pri_ammo_clip_size: The rounds in one clip of the primary mode.
        pri_aim_error: The base error with which a bot aims the primary mode, in rotation units.
        pri_spread: How widely the shots of the primary mode scatter. The unit depends on the weapon.
        pri_spread_style: How the shots of the primary mode scatter: 0 not at all, 1 at random, or 2 along a line.
        pri_fire_count: The initial value of the engine's count of the shots of the primary mode.
        pri_damage_atten: The factor by which the damage of the primary mode is multiplied.
        pri_damage_min: The least damage of an instant hit of the primary mode.
        pri_damage_max: The most damage of an instant hit of the primary mode.
        pri_ammo_type: The class of the ammunition of the primary mode.
        pri_initial_amount: The rounds that the weapon comes with for the primary mode.
        pri_max_amount: The most rounds that a player can carry for the primary mode.
        pri_max_range: The range of the game's automatic aim for the primary mode, in uu.
        pri_damage_type: The class of the damage of the primary mode, as `Damaged` and `Hit` name it.
        pri_armor_stops: Whether armour absorbs the damage of the primary mode.
        pri_always_gibs: Whether a kill by the primary mode always blows the body apart.
        pri_special: Whether the game marks the damage of the primary mode as special.
        pri_detonates_goop: Whether the primary mode sets off the bio rifle's globs.
        pri_super_weapon: Whether the primary mode counts as that of a super weapon, such as the redeemer.
        pri_extra_mom_z: Whether a hit of the primary mode gives its victim an extra push upwards.
        pri_proj_type: The class of the projectile of the primary mode.
        pri_damage: The damage of one projectile of the primary mode.
        pri_speed: The speed at which the projectile of the primary mode starts, in uu per game second.
        pri_max_speed: The top speed of the projectile of the primary mode, in uu per game second.
        pri_life_span: The game seconds for which the projectile of the primary mode lasts.
        pri_damage_radius: The radius of the explosion of the primary mode, in uu.
        pri_toss_z: The upward speed that is added to the projectile of the primary mode, in uu per game second.
        pri_max_effect_distance: The distance up to which the game draws the effects of the primary mode, in uu.
        sec_fire_mode_type: The class of the alternate mode.
        sec_splash_damage: Whether the alternate mode damages an area around its hit.
        sec_splash_jump: Whether the blast of the alternate mode can boost a jump.
        sec_recom_splash_damage: Whether the game's own bots are advised to aim the alternate mode for its blast.
        sec_tossed: Whether the projectile of the alternate mode flies in an arc.
        sec_lead_target: Whether the alternate mode should be aimed ahead of a moving target.
        sec_instant_hit: Whether the alternate mode hits at once, with no projectile.
        sec_fire_on_release: Whether the alternate mode charges while the trigger is held, and fires on its release.
        sec_wait_for_release: Whether the trigger must be released before the alternate mode fires again.
        sec_mode_exclusive: Whether the alternate mode keeps the other from firing at the same time.
        sec_fire_rate: The game seconds between two shots of the alternate mode.
        sec_bot_refire_rate: The probability that one of the game's own bots keeps firing the alternate mode after a
            shot.
        sec_ammo_per_fire: The rounds that one shot of the alternate mode uses.
        sec_ammo_clip_size: The rounds in one clip of the alternate mode.
        sec_aim_error: The base error with which a bot aims the alternate mode, in rotation units.
        sec_spread: How widely the shots of the alternate mode scatter. The unit depends on the weapon.
        sec_spread_style: How the shots of the alternate mode scatter: 0 not at all, 1 at random, or 2 along a line.
        sec_fire_count: The initial value of the engine's count of the shots of the alternate mode.
        sec_damage_atten: The factor by which the damage of the alternate mode is multiplied.
        sec_damage_min: The least damage of an instant hit of the alternate mode.
        sec_damage_max: The most damage of an instant hit of the alternate mode.
        sec_ammo_type: The class of the ammunition of the alternate mode.
        sec_initial_amount: The rounds that the weapon comes with for the alternate mode.
        sec_max_amount: The most rounds that a player can carry for the alternate mode.
        sec_max_range: The range of the game's automatic aim for the alternate mode, in uu.
        sec_damage_type: The class of the damage of the alternate mode, as `Damaged` and `Hit` name it.
        sec_armor_stops: Whether armour absorbs the damage of the alternate mode.
        sec_always_gibs: Whether a kill by the alternate mode always blows the body apart.
        sec_special: Whether the game marks the damage of the alternate mode as special.
        sec_detonates_goop: Whether the alternate mode sets off the bio rifle's globs.
        sec_super_weapon: Whether the alternate mode counts as that of a super weapon, such as the redeemer.
        sec_extra_mom_z: Whether a hit of the alternate mode gives its victim an extra push upwards.
        sec_proj_type: The class of the projectile of the alternate mode.
        sec_damage: The damage of one projectile of the alternate mode.
        sec_speed: The speed at which the projectile of the alternate mode starts, in uu per game second.
        sec_max_speed: The top speed of the projectile of the alternate mode, in uu per game second.
        sec_life_span: The game seconds for which the projectile of the alternate mode lasts.
        sec_damage_radius: The radius of the explosion of the alternate mode, in uu.
        sec_toss_z: The upward speed that is added to the projectile of the alternate mode, in uu per game second.
        sec_max_effect_distance: The distance up to which the game draws the effects of the alternate mode, in uu.
        amount: The health, armour, adrenaline or rounds that one pickup holds.
        super_heal: Whether the item can raise a player's health above 100.
    """

    inventory_type: Ref = ""
    pickup_type: Ref = ""
    item_category: str = ""
    melee: bool | None = None
    sniping: bool | None = None
    uses_alt_ammo: bool | None = None
    pri_fire_mode_type: Ref | None = None
    pri_splash_damage: bool | None = None
    pri_splash_jump: bool | None = None
    pri_recom_splash_damage: bool | None = None
    pri_tossed: bool | None = None
    pri_lead_target: bool | None = None
    pri_instant_hit: bool | None = None
    pri_fire_on_release: bool | None = None
    pri_wait_for_release: bool | None = None
    pri_mode_exclusive: bool | None = None
    pri_fire_rate: float | None = None
    pri_bot_refire_rate: float | None = None
    pri_ammo_per_fire: int | None = None
    pri_ammo_clip_size: int | None = None
    pri_aim_error: float | None = None
    pri_spread: float | None = None
    pri_spread_style: int | None = None
    pri_fire_count: int | None = None
    pri_damage_atten: float | None = None
    pri_damage_min: int | None = None
    pri_damage_max: int | None = None
    pri_ammo_type: Ref | None = None
    pri_initial_amount: int | None = None
    pri_max_amount: int | None = None
    pri_max_range: float | None = None
    pri_damage_type: Ref | None = None
    pri_armor_stops: bool | None = None
    pri_always_gibs: bool | None = None
    pri_special: bool | None = None
    pri_detonates_goop: bool | None = None
    pri_super_weapon: bool | None = None
    pri_extra_mom_z: bool | None = None
    pri_proj_type: Ref | None = None
    pri_damage: float | None = None
    pri_speed: float | None = None
    pri_max_speed: float | None = None
    pri_life_span: float | None = None
    pri_damage_radius: float | None = None
    pri_toss_z: float | None = None
    pri_max_effect_distance: float | None = None
    sec_fire_mode_type: Ref | None = None
    sec_splash_damage: bool | None = None
    sec_splash_jump: bool | None = None
    sec_recom_splash_damage: bool | None = None
    sec_tossed: bool | None = None
    sec_lead_target: bool | None = None
    sec_instant_hit: bool | None = None
    sec_fire_on_release: bool | None = None
    sec_wait_for_release: bool | None = None
    sec_mode_exclusive: bool | None = None
    sec_fire_rate: float | None = None
    sec_bot_refire_rate: float | None = None
    sec_ammo_per_fire: int | None = None
    sec_ammo_clip_size: int | None = None
    sec_aim_error: float | None = None
    sec_spread: float | None = None
    sec_spread_style: int | None = None
    sec_fire_count: int | None = None
    sec_damage_atten: float | None = None
    sec_damage_min: int | None = None
    sec_damage_max: int | None = None
    sec_ammo_type: Ref | None = None
    sec_initial_amount: int | None = None
    sec_max_amount: int | None = None
    sec_max_range: float | None = None
    sec_damage_type: Ref | None = None
    sec_armor_stops: bool | None = None
    sec_always_gibs: bool | None = None
    sec_special: bool | None = None
    sec_detonates_goop: bool | None = None
    sec_super_weapon: bool | None = None
    sec_extra_mom_z: bool | None = None
    sec_proj_type: Ref | None = None
    sec_damage: float | None = None
    sec_speed: float | None = None
    sec_max_speed: float | None = None
    sec_life_span: float | None = None
    sec_damage_radius: float | None = None
    sec_toss_z: float | None = None
    sec_max_effect_distance: float | None = None
    amount: int | None = None
    super_heal: bool | None = None
